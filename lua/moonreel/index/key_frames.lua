-- Reads supplied key frames, giving the events that a scan of their videos would.
local media = require("moonreel.media")
local tables = require("moonreel.util.tables")

local SHOTS_AT_ONCE, THUMBNAIL_SIZE = 16, 160

---@param c moonreel.Collection
---@param shots table[] Each gains `frames_at` and `thumbnail`.
---@param wanted {sizes: integer[], extra_frames: integer}
---@return string? problem
local function read_pictures(c, shots, wanted)
  local paths, owners = {}, {}
  for _, shot in ipairs(shots) do
    local query = "SELECT path FROM key_frames WHERE shot = ? ORDER BY number LIMIT ?"
    for _, frame in ipairs(c.db:rows(query, shot.serial, 1 + wanted.extra_frames)) do
      paths[#paths + 1], owners[#owners + 1] = frame.path, shot
    end
    shot.frames_at = {}
  end
  for _, size in ipairs(wanted.sizes[1] and wanted.sizes or { THUMBNAIL_SIZE }) do
    local images, problems = media.frames(paths, { size = size })
    for index, shot in ipairs(owners) do
      if not images[index] then return problems[index] end
      shot.frames_at[size] = tables.extend(shot.frames_at[size] or {}, { images[index] })
      shot.thumbnail = shot.thumbnail or media.jpeg(images[index], { size = THUMBNAIL_SIZE })
    end
  end
end

---@param c moonreel.Collection
---@param video table A row of `videos`.
---@param wanted {sizes: integer[], extra_frames: integer}
---@param emit fun(event: table)
return function(c, video, wanted, emit)
  local shots = c:shots_of(video.number)
  for first = 1, #shots, SHOTS_AT_ONCE do
    local last = math.min(first + SHOTS_AT_ONCE - 1, #shots)
    local some = tables.map(table.move(shots, first, last, 1, {}), function(shot)
      return tables.merge(shot, { type = "shot" })
    end)
    local problem = read_pictures(c, some, wanted)
    if problem then return emit { type = "error", message = problem } end
    for _, shot in ipairs(some) do
      emit(shot)
    end
  end
  local facts = tables.merge(video, { type = "end" })
  facts.subtitles = nil
  emit(facts)
end
