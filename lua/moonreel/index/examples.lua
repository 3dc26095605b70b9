-- Turns query examples (shots, image files and clips) into rows of a collection's features.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local options = require("moonreel.util.options")
local recipes = require("moonreel.index.recipes")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---@class moonreel.Clip
---@field file string
---@field start? number Seconds.
---@field stop? number

---A shot or its id, a file, a part of a file, or a picture.
---@alias moonreel.Example string|moonreel.Shot|moonreel.Clip|moonreel.Image

local FRAMES_OF_A_CLIP, MOST_SHOTS_OF_A_CLIP = 3, 10
local LONGEST_CLIP = 1e9 -- seconds

---@param c moonreel.Collection
---@param path string
---@return integer? video The indexed one with the same content.
local function original_of(c, path)
  local about = require("lfs").attributes(path)
  local file = { path = base.realpath(path), bytes = about.size, modified = about.modification }
  local key = ("original %d %s %s"):format(file.bytes, file.modified, file.path)
  return c:remember(key, function()
    local query =
      "SELECT * FROM videos WHERE state = 'indexed' AND bytes = ? ORDER BY path != ?, number"
    for _, video in ipairs(c.db:rows(query, file.bytes, file.path)) do
      if require("moonreel.index.manifest").is_same(video, file) then return video.number end
    end
    return false
  end) or nil
end

---The indexed video that a name stands for: that file, wherever it was copied to, or, if there is
---none, the one video whose path ends so, as in TRECVID's topics.
---@param c moonreel.Collection
---@param name string
---@return integer?
local function indexed_video(c, name)
  if files.kind(name) then return original_of(c, name) end
  local indexed = "SELECT number FROM videos WHERE state = 'indexed' AND "
  local found = c.db:rows(indexed .. "substr('/' || path, -length(?1)) = ?1 LIMIT 2", "/" .. name)
  if #found > 1 then
    errors.fail("several indexed files end in '%s'; give more of the path", name)
  end
  return found[1] and found[1].number
end

---@param c moonreel.Collection
---@param video integer
---@param clip moonreel.Clip
---@return moonreel.Shot[]
local function shots_within(c, video, clip)
  local shots = tables.filter(c:shots_of(video), function(shot)
    local point = clip.start and clip.start == clip.stop and shot.start == clip.start
    return point or shot.start < (clip.stop or math.huge) and shot.stop > (clip.start or -1)
  end)
  if #shots == 0 then
    errors.fail("%s has no shot from %s s to %s s", clip.file, clip.start, clip.stop)
  end
  local count, spread = math.min(#shots, MOST_SHOTS_OF_A_CLIP), {}
  for index = 1, count do
    spread[index] = shots[(2 * index - 1) * #shots // (2 * count) + 1]
  end
  return spread
end

---@class moonreel.ResolvedExamples
---@field shots moonreel.Shot[] Those that are in the collection.
---@field clips moonreel.Clip[]
---@field images moonreel.Image[]

---@param c moonreel.Collection
---@param given moonreel.Example|moonreel.Example[]
---@return moonreel.ResolvedExamples
local function resolve(c, given)
  options.value("like", "an example", given, { "string|table|userdata", required = true })
  local single = type(given) ~= "table" or given.id or given.file
  local resolved = { shots = {}, clips = {}, images = {} }
  for _, example in
    ipairs(single and { given } or given --[[@as any[] ]])
  do
    local id = type(example) == "table" and example.id or example
    local shot = type(id) == "string" and c:find_shot(id)
    local clip = type(example) == "string" and { file = example } or example
    if shot then
      table.insert(resolved.shots, shot)
    elseif getmetatable(example) == "moonreel.Image" then
      table.insert(resolved.images, example)
    elseif type(clip) ~= "table" or type(clip.file) ~= "string" then
      errors.fail(
        "an example is a shot id, a file, {file, start, stop} or an image, not a %s",
        type(example)
      )
    else
      local video = indexed_video(c, clip.file)
      if video then
        tables.extend(resolved.shots, shots_within(c, video, clip))
      elseif files.kind(clip.file) then
        table.insert(resolved.clips, clip)
      else
        errors.fail("'%s' is neither a shot of %s nor a file", clip.file, c.path)
      end
    end
  end
  if #resolved.shots + #resolved.clips + #resolved.images == 0 then
    errors.fail("no examples were given")
  end
  return resolved
end

---@param resolved moonreel.ResolvedExamples
---@param size integer
---@return moonreel.Image[]
local function pictures(resolved, size)
  local media, requests = require("moonreel.media"), {}
  for index, about in ipairs(media.probe(tables.pluck(resolved.clips, "file"))) do
    local clip, count = resolved.clips[index], about.kind == "video" and FRAMES_OF_A_CLIP or 1
    local start, stop = clip.start or 0, clip.stop or about.duration or 0
    for frame = 1, count do
      local time = count > 1 and start + (stop - start) * (frame - 0.5) / count or nil
      requests[#requests + 1] = { path = clip.file, time = time }
    end
  end
  local images, problems = media.frames(requests, { size = size })
  for index, image in ipairs(images) do
    if not image then error(problems[index], 0) end
  end
  for _, image in ipairs(resolved.images) do
    local width, height = image:size()
    local shrink = size / math.max(width, height)
    width, height =
      math.max(math.floor(width * shrink + 0.5), 1), math.max(math.floor(height * shrink + 0.5), 1)
    images[#images + 1] = shrink < 1 and media.resize(image, width, height) or image
  end
  return images
end

---@param resolved moonreel.ResolvedExamples
---@param feature moonreel.Feature
---@return moonreel.Matrix rows One for each clip.
local function encode_sounds(resolved, feature)
  if resolved.images[1] then errors.fail("a picture has no sound for '%s'", feature.name) end
  local rows, owners, problems = recipes.listener(feature)(tables.map(resolved.clips, function(clip)
    return { path = clip.file, spans = { { clip.start or 0, clip.stop or LONGEST_CLIP } } }
  end))
  local keys = store.first_rows(owners, #resolved.clips)
  for index, clip in ipairs(resolved.clips) do
    if keys:get(index) == 0 then error(problems[index] or clip.file .. ": it is silent", 0) end
  end
  return rows:take(keys)
end

---@param c moonreel.Collection
---@param resolved moonreel.ResolvedExamples
---@param features moonreel.Feature[]
---@return table<moonreel.Feature, moonreel.Matrix>
local function encode_outside(c, resolved, features)
  local encoded, by_size = {}, {}
  local others = tables.filter(features, function(feature)
    encoded[feature] = recipes.heard(feature) and encode_sounds(resolved, feature) or nil
    return not encoded[feature]
  end)
  for _, group in ipairs(recipes.group(others, "kind", "size")) do
    local size = group[1].recipe.size or 0
    local encode = c:remember("encoder " .. table.concat(tables.pluck(group, "id"), " "), function()
      return recipes.encoder(group)
    end)
    by_size[size] = by_size[size] or pictures(resolved, size)
    for index, rows in ipairs(encode(by_size[size])) do
      encoded[group[index]] = rows
    end
  end
  return encoded
end

---@param c moonreel.Collection
---@param given moonreel.Example|moonreel.Example[]
---@param features moonreel.Feature[] With none, the examples are only looked up.
---@return moonreel.Matrix[] rows For each feature: the collection's own shots first, then a row for each outside frame.
---@return moonreel.ResolvedExamples resolved
return function(c, given, features)
  local resolved = resolve(c, given)
  local outside = #resolved.clips + #resolved.images > 0 and encode_outside(c, resolved, features)
    or {}
  local positions = tables.pluck(resolved.shots, "position")
  return tables.map(features, function(feature)
    return base.stack { feature:rows(positions), outside[feature] }
  end),
    resolved
end
