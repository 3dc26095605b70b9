-- Recordings joined from excerpts of single speakers, and how well they are segmented.
local mr = require("moonreel")
local sounds = require("spec.support.sounds")

local speakers = {}

local RATE, TOLERANCE = 16000, 0.5

-- Writes a recording in which each of `paths` speaks once, for `shortest` seconds or more. With
-- `twice`, all then speak again, in another order, from the rest of their excerpts.
-- Returns the turns: `start`, `stop` and `speaker`.
function speakers.join(path, paths, random, shortest, twice)
  local first, second = {}, {}
  for speaker, excerpt in ipairs(paths) do
    local samples = sounds.read(excerpt)
    local spare = samples:rows() - (twice and 2 or 1) * shortest * RATE
    local length = math.min(shortest * RATE + math.floor(random:uniform() * spare), samples:rows())
    table.insert(first, random:integer(#first + 1), { speaker, samples:slice(1, length) })
    if twice then
      table.insert(second, random:integer(#second + 1), { speaker, samples:slice(length + 1) })
    end
  end
  local parts, turns, time = {}, {}, 0
  for index, turn in ipairs(table.move(second, 1, #second, #first + 1, first)) do
    parts[index], time = turn[2], time + turn[2]:rows() / RATE
    if index > 1 and turns[#turns].speaker == turn[1] then
      turns[#turns].stop = time
    else
      turns[#turns + 1] = { start = time - turn[2]:rows() / RATE, stop = time, speaker = turn[1] }
    end
  end
  sounds.write(path, mr.matrix.stack(parts))
  return turns
end

local function add(counts, hits, found, wanted)
  counts.hits, counts.found = (counts.hits or 0) + hits, (counts.found or 0) + found
  counts.wanted = (counts.wanted or 0) + wanted
  counts.precision, counts.recall = counts.hits / counts.found, counts.hits / counts.wanted
  counts.f1 = 2 * counts.hits / (counts.found + counts.wanted)
end

-- Adds to `counts` the changes that are found within half a second, each true one at most once.
function speakers.count_changes(counts, turns, segments)
  local hits = 0
  for turn = 2, #turns do
    local hit = false
    for index = 2, #segments do
      hit = hit or math.abs(segments[index].start - turns[turn].start) <= TOLERANCE
    end
    hits = hits + (hit and 1 or 0)
  end
  add(counts, hits, #segments - 1, #turns - 1)
end

-- Adds to `counts` the pairs of turns that share a cluster, and those that share a speaker.
function speakers.count_pairs(counts, turns, segments)
  local clusters, hits, found, wanted = {}, 0, 0, 0
  for index, turn in ipairs(turns) do
    for _, segment in ipairs(segments) do
      if segment.start <= (turn.start + turn.stop) / 2 then clusters[index] = segment.cluster end
    end
    for other = 1, index - 1 do
      local joined = clusters[other] == clusters[index] and 1 or 0
      local same = turns[other].speaker == turn.speaker and 1 or 0
      hits, found, wanted = hits + joined * same, found + joined, wanted + same
    end
  end
  add(counts, hits, found, wanted)
end

return speakers
