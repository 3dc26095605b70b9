-- The concepts that come from segmentation, each the share of a span's time that it fills.
local Segmenter = require("moonreel.audio.segmenter")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local tables = require("moonreel.util.tables")

local shares = {}

-- A dialogue is often cut into shots of one speaker each.
local DIALOGUE_REACH = 5 -- seconds before and after

---@alias moonreel.Share fun(segments: moonreel.SoundSegment[], start: number, stop: number): number

---The segments that overlap a span, and for how long each does.
---@param segments moonreel.SoundSegment[]
---@param start number
---@param stop number
---@return fun(): moonreel.SoundSegment?, number
local function overlapping(segments, start, stop)
  local index = tables.first_above(segments, "stop", start)
  return function()
    local segment = segments[index]
    index = index + 1
    if not segment or segment.start >= stop then return nil, 0 end
    return segment, math.max(math.min(stop, segment.stop) - math.max(start, segment.start), 0)
  end
end

---@param component string
---@param label string
---@return moonreel.Share
local function share_of(component, label)
  return function(segments, start, stop)
    local sum = 0
    for segment, seconds in overlapping(segments, start, stop) do
      local probabilities = segment.probabilities[component]
      sum = sum + seconds * (probabilities and probabilities[label] or 0)
    end
    return sum / (stop - start)
  end
end

---1 where speech fills the time and no voice has more than half of it; 0 for one voice or none.
---@type moonreel.Share
local function dialogue(segments, start, stop)
  start = math.max(start - DIALOGUE_REACH, 0)
  stop = math.min(stop + DIALOGUE_REACH, segments[#segments].stop)
  local by_cluster, total, longest = {}, 0, 0
  for segment, seconds in overlapping(segments, start, stop) do
    if segment.cluster then
      by_cluster[segment.cluster] = (by_cluster[segment.cluster] or 0) + seconds
      total, longest = total + seconds, math.max(longest, by_cluster[segment.cluster])
    end
  end
  return math.min(2 * (total - longest), total) / (stop - start)
end

---@param nets table<string, moonreel.AudioClassifier>
---@return table<string, moonreel.Share>
local function concepts_of(nets)
  local function from(component, label)
    local known = nets[component] and tables.invert(nets[component].classes)[label]
    return known and share_of(component, label)
  end
  return {
    ["female-voice"] = from("gender", "female"),
    ["child-voice"] = from("gender", "child"),
    music = from("background", "music") or from("speech", "music"),
    dialogue = (nets.speech or nets.gender) and dialogue,
  }
end

---The concepts that these components can detect, sorted.
---@param nets? table<string, moonreel.AudioClassifier>
---@return string[]
function shares.names(nets)
  local names = tables.keys(concepts_of(nets or {}))
  if #names == 0 then
    errors.fail("these concepts need a segmenter with a speech or gender component, or with music")
  end
  return names
end

---@param nets table<string, moonreel.AudioClassifier>
---@return moonreel.SoundListener
function shares.listener(nets)
  local segmenter, concepts, names = Segmenter.new(nets), concepts_of(nets), shares.names(nets)
  local function row_of(segments, span)
    local start = span[1]
    local stop, audible = math.min(math.max(span[2], start + 0.01), segments[#segments].stop), false
    for segment, seconds in overlapping(segments, start, stop) do
      audible = audible or seconds > 0 and next(segment.probabilities) ~= nil
    end
    return audible
      and tables.map(names, function(name)
        return concepts[name](segments, start, stop)
      end)
  end
  return function(sounds)
    local rows, owners, problems, before = {}, {}, {}, 0
    for index, sound in ipairs(sounds) do
      local heard, segments = errors.try(segmenter.segment, segmenter, sound.path)
      problems[index] = not heard and segments or nil
      for place, span in ipairs(heard and sound.spans or {}) do
        local row = row_of(segments, span)
        if row then
          rows[#rows + 1], owners[#owners + 1] = row, { before + place }
        end
      end
      before = before + #sound.spans
    end
    if #rows == 0 then return base.filled(0, #names, 0), base.sequence(1, 0), problems end
    return base.matrix(rows), base.matrix(owners, "i32"), problems
  end
end

return shares
