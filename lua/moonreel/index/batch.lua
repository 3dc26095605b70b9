-- Encoded videos on their way into a collection: a folder with a small database and a .npy file
-- for each feature. Shots stream to disk, so memory does not grow with a video's length, and
-- nothing outside the folder is written. index/merge.lua commits a finished batch.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local files = require("moonreel.util.files")
local npy = require("moonreel.util.npy")
local store = require("moonreel.native.store")

local TABLES = [[
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE videos (number INTEGER PRIMARY KEY, encoded_to, problem, kind, bytes, modified, digest,
  duration, frames, width, height, has_audio, subtitles);
CREATE TABLE shots (slot INTEGER PRIMARY KEY, video, number, first_frame, last_frame, start, stop,
  key_time, jpeg);
CREATE TABLE features (id INTEGER PRIMARY KEY);
BEGIN;
]]

---A .npy file that grows by rows.
---@class moonreel.GrowingFile
---@field path string
---@field file file*
---@field type moonreel.MatrixType
---@field cols integer
---@field rows integer

---@class moonreel.Batch
---@field folder string
---@field videos integer How many it holds, failed ones included.
---@field package db moonreel.Database
---@field package slots integer
---@field package outputs table<integer, moonreel.GrowingFile[]> Values and slots, by feature id.
local Batch = {}
Batch.__index = Batch

---@param folder string
---@return moonreel.Batch
function Batch.new(folder)
  files.remove(folder)
  files.make_folder(folder)
  local db = store.open(folder .. "/batch.sqlite", "private")
  db:script(TABLES)
  return setmetatable({ folder = folder, db = db, videos = 0, slots = 0, outputs = {} }, Batch)
end

function Batch:__close()
  for _, pair in pairs(self.outputs) do
    for _, output in ipairs(pair) do
      if io.type(output.file) == "file" then output.file:close() end
    end
  end
  self.db:close()
end

---Records a shot, and returns the slot that its rows are filed under.
---@param video integer
---@param number integer
---@param shot table From media.scan.
---@return integer slot
function Batch:add_shot(video, number, shot)
  self.slots = self.slots + 1
  self.db:run(
    "INSERT INTO shots VALUES (?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS BLOB))",
    self.slots,
    video,
    number,
    shot.first_frame,
    shot.last_frame,
    shot.start,
    shot.stop,
    shot.key_time,
    shot.thumbnail
  )
  return self.slots
end

---@param path string
---@param like moonreel.Matrix
---@return moonreel.GrowingFile
local function create(path, like)
  local file = files.must(path, io.open(path, "w+b"))
  files.must(path, file:seek("set", npy.HEADER_SIZE))
  return { path = path, file = file, type = like:type(), cols = like:cols(), rows = 0 }
end

---@param feature integer Its id.
---@param values moonreel.Matrix
---@param slots moonreel.Matrix The shot of each row, ascending.
function Batch:add_rows(feature, values, slots)
  local stem = ("%s/%d"):format(self.folder, feature)
  self.outputs[feature] = self.outputs[feature]
    or { create(stem .. ".npy", values), create(stem .. ".slots.npy", slots) }
  for index, matrix in ipairs { values, slots } do
    local output = self.outputs[feature][index]
    files.must(output.path, matrix:write(output.file))
    output.rows = output.rows + matrix:rows()
  end
end

---@param output moonreel.GrowingFile
---@param rows integer
local function cut(output, rows)
  local row_bytes = (output.file:seek("end") - npy.HEADER_SIZE) // output.rows
  files.must(output.path, base.truncate(output.file, npy.HEADER_SIZE + rows * row_bytes))
  output.file:seek("end")
  output.rows = rows
end

---Takes back the shots and rows of the latest video.
---@param video integer
function Batch:drop_video(video)
  local first = self.db:value("SELECT min(slot) FROM shots WHERE video = ?", video)
  if not first then return end
  for _, pair in pairs(self.outputs) do
    local values, slots = pair[1], pair[2]
    files.must(slots.path, slots.file:flush())
    local written = base.map(slots.path, "i32", slots.rows, 1, npy.HEADER_SIZE)
    local kept = slots.rows - store.select(written, first):rows()
    if kept < slots.rows then
      cut(values, kept)
      cut(slots, kept)
    end
  end
  self.db:run("DELETE FROM shots WHERE slot >= ?", first)
  self.slots = first - 1
end

---@param video integer
---@param encoded_to integer
---@param about table From media.scan, with the file's `bytes`, `modified` and `digest`.
function Batch:end_video(video, encoded_to, about)
  self.db:run(
    "INSERT INTO videos VALUES (?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    video,
    encoded_to,
    about.kind,
    about.bytes,
    about.modified,
    about.digest,
    about.duration,
    about.frames,
    about.width,
    about.height,
    about.has_audio or false,
    about.subtitles and #about.subtitles > 0 and bundle.pack(about.subtitles) or nil
  )
  self.videos = self.videos + 1
end

---@param video integer
---@param problem string
function Batch:refuse_video(video, problem)
  self.db:run("INSERT INTO videos (number, problem) VALUES (?, ?)", video, problem)
  self.videos = self.videos + 1
end

---Completes the files. Only whole videos may be in the batch.
function Batch:finish()
  for feature, pair in pairs(self.outputs) do
    for _, output in ipairs(pair) do
      files.must(output.path, output.file:seek("set"))
      files.must(output.path, output.file:write(npy.header(output.type, output.rows, output.cols)))
      files.must(output.path, output.file:close())
    end
    if pair[1].rows > 0 then self.db:run("INSERT INTO features VALUES (?)", feature) end
  end
  self.db:script("COMMIT")
  self.db:close()
end

return Batch
