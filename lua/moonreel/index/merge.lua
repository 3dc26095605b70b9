-- Commits a finished batch to its collection, in one transaction.
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local npy = require("moonreel.util.npy")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

local NEW_VIDEOS = [[(SELECT number FROM batch.videos AS encoded JOIN main.videos USING (number)
  WHERE encoded.problem IS NULL AND state != 'indexed')]]

local ADD_SHOTS = [[
INSERT INTO main.shots (id, video, number, first_frame, last_frame, start, stop, key_time)
SELECT 'shot' || video || '_' || number, video, number, first_frame, last_frame, start, stop, key_time
FROM batch.shots WHERE video IN ]] .. NEW_VIDEOS .. [[ ORDER BY slot]]

local SLOTS_AND_SHOTS = [[ FROM batch.shots AS staged CROSS JOIN main.shots USING (video, number) ]]

local ADD_THUMBNAILS = "INSERT OR IGNORE INTO thumbnails SELECT serial, jpeg"
  .. SLOTS_AND_SHOTS
  .. "WHERE jpeg IS NOT NULL"

local REPLACED_VIDEOS = [[SELECT old.number, old.path, old.group_name, new.number AS successor
  FROM main.videos AS new JOIN main.videos AS old ON old.path = new.path AND old.state = 'indexed'
  WHERE new.number IN ]] .. NEW_VIDEOS

-- A shot reference may lack frames or times; decoding gives both.
local COMPLETE_GIVEN_SHOTS = [[
UPDATE main.shots SET (first_frame, last_frame, start, stop, key_time) =
  (staged.first_frame, staged.last_frame, staged.start, staged.stop, staged.key_time)
FROM batch.shots AS staged JOIN main.videos ON videos.number = staged.video
WHERE given AND pictures = 'file' AND encoded_to = 0
  AND shots.video = staged.video AND shots.number = staged.number]]

local UPDATE_VIDEOS = [[
UPDATE main.videos SET state = 'indexed', problem = NULL,
  (encoded_to, kind, bytes, modified, digest, duration, frames, width, height, has_audio, subtitles) =
  (SELECT encoded_to, kind, bytes, modified, digest, duration, frames, width, height, has_audio,
    subtitles FROM batch.videos AS encoded WHERE encoded.number = videos.number)
WHERE number IN (SELECT number FROM batch.videos WHERE problem IS NULL);

UPDATE main.videos SET state = 'refused',
  problem = (SELECT problem FROM batch.videos AS encoded WHERE encoded.number = videos.number)
WHERE state = 'pending' AND number IN (SELECT number FROM batch.videos WHERE problem NOT NULL);
]]

---@param c moonreel.Collection
local function remove_replaced_videos(c)
  for _, old in ipairs(c.db:rows(REPLACED_VIDEOS)) do
    local shots = c.db:value("SELECT count(*) FROM main.shots WHERE video = ?", old.number)
    log.warn(
      "%s has changed: it is now video %d, and its old %s gone",
      old.path,
      old.successor,
      format.count(shots, "shot") .. (shots == 1 and " is" or " are")
    )
    c.db:run(
      "UPDATE main.videos SET group_name = ? WHERE number = ?",
      old.group_name,
      old.successor
    )
    local imported = "UPDATE main.transcripts SET video = ? WHERE video = ? AND origin = 'import'"
    c.db:run(imported, old.successor, old.number)
    c.db:run("DELETE FROM main.videos WHERE number = ?", old.number)
  end
end

---After a repair, a video is encoded again for features that it still has.
---@param feature moonreel.Feature
---@param serials moonreel.Matrix
---@return integer[]? rows Those of shots that lack the feature, unless all do.
local function rows_not_yet_stored(feature, serials)
  local positions = feature.snapshot:positions(serials)
  if store.select(positions):rows() == 0 or feature:positions(positions):rows() == 0 then
    return nil
  end
  local stored, rows = tables.invert(feature:positions(positions):values()), {}
  for row, position in ipairs(positions:values()) do
    rows[#rows + 1] = not stored[position] and row or nil
  end
  return rows
end

---@param c moonreel.Collection
---@param folder string
---@param features moonreel.Feature[] As they were before this batch.
local function add_segments(c, folder, features)
  local by_slot = c.db:column("i32", "SELECT serial" .. SLOTS_AND_SHOTS .. "ORDER BY slot")
  local previous, shots_file
  for _, feature in ipairs(features) do
    local stem = ("%s/%d"):format(folder, feature.id)
    local serials = by_slot:take(npy.load(stem .. ".slots.npy"))
    local rows = rows_not_yet_stored(feature, serials)
    if rows then
      serials = serials:take(rows)
      npy.save(stem .. ".npy", npy.load(stem .. ".npy"):take(rows))
    end
    if serials:rows() > 0 then
      if serials ~= previous then
        previous, shots_file = serials, c.storage:add_matrix("shots", serials)
      end
      local insert =
        "INSERT INTO feature_segments (feature, values_file, shots_file) VALUES (?, ?, ?)"
      c.db:run(insert, feature.id, c.storage:adopt(stem .. ".npy", feature.name), shots_file)
    end
  end
end

---@param c moonreel.Collection
---@param folder string
---@return integer videos How many are new.
---@return integer shots
---@return integer described Older videos that gained features.
local function commit(c, folder)
  local videos = c.db:value("SELECT count(*) FROM " .. NEW_VIDEOS)
  local features = tables.filter(c:feature_versions(), function(feature)
    return c.db:value("SELECT 1 FROM batch.features WHERE id = ?", feature.id)
  end)
  local encoded = c.db:value("SELECT count(*) FROM batch.videos WHERE problem IS NULL")
  remove_replaced_videos(c)
  local _, shots = c.db:run(ADD_SHOTS)
  local _, completed = c.db:run(COMPLETE_GIVEN_SHOTS)
  c.db:run(ADD_THUMBNAILS)
  c.db:script(UPDATE_VIDEOS)
  add_segments(c, folder, features)
  if videos + completed > 0 then c:shots_changed() end
  return videos, shots, encoded - videos
end

---@param c moonreel.Collection
---@param folder string The batch, which is used up.
---@param report moonreel.IndexReport Gains the new videos and shots.
return function(c, folder, report)
  c.db:run("ATTACH ? AS batch", folder .. "/batch.sqlite")
  local _ <close> = setmetatable({}, {
    __close = function()
      c.db:run("DETACH batch")
      files.remove(folder)
    end,
  })
  local videos, shots, described = c:change(commit, c, folder)
  report.videos, report.shots = report.videos + videos, report.shots + shots
  report.described = report.described + described
end
