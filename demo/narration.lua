-- Subtitles with the faults of real transcripts: things are named before or after they are seen,
-- or not at all; some words are misheard; and some of what is named is not on screen.
local narration = {}

local WORDS = {
  city = { "the city", "the busy streets", "the tall buildings of the city" },
  forest = { "the forest", "the pine trees", "the deep forest" },
  beach = { "the beach", "the sea", "the sandy beach" },
  mountain = { "the mountains", "the snowy peaks", "a mountain pass" },
  desert = { "the desert", "the dunes", "the dry desert" },
  car = { "a car", "an old car", "the cars" },
  boat = { "a boat", "a sailing boat", "the boats" },
  airplane = { "an airplane", "a plane", "the airplane" },
  balloon = { "a balloon", "a hot air balloon", "balloons" },
}
local SUBJECTS =
  { "city", "forest", "beach", "mountain", "desert", "car", "boat", "airplane", "balloon" }
local MISHEARD = {
  car = "card",
  boat = "vote",
  beach = "beech",
  desert = "dessert",
  night = "knight",
  city = "pity",
}
local OPENINGS =
  { "next we come to", "and here is", "our journey goes on past", "few people ever see" }
local ASIDES = { "we will be back after this", "it has been a long trip", "more on that later" }

local function stamp(seconds)
  local ms = math.floor(math.max(seconds, 0) * 1000)
  return ("00:%02d:%02d,%03d"):format(ms // 60000, ms // 1000 % 60, ms % 1000)
end

local function sentence(scene, random)
  local function any(list)
    return list[random:integer(#list)]
  end
  local luck = random:uniform()
  if luck < 0.2 then return any(ASIDES) end
  if luck < 0.35 then return "yesterday we talked about " .. any(WORDS[any(SUBJECTS)]) end
  local text = any(OPENINGS) .. " " .. any(WORDS[scene.place])
  if scene.thing and random:uniform() < 0.7 then
    text = text .. " with " .. any(WORDS[scene.thing])
  end
  if scene.night and random:uniform() < 0.6 then text = text .. " at night" end
  return (
    text:gsub("%a+", function(word)
      return random:uniform() < 0.15 and MISHEARD[word] or word
    end)
  )
end

function narration.srt(scenes, shot_seconds, random)
  local cues = {}
  for index, scene in ipairs(scenes) do
    local start = math.max((index - 1) * shot_seconds + 1.2 * random:normal(), 0)
    cues[index] = { start = start, text = sentence(scene, random) }
  end
  table.sort(cues, function(a, b)
    return a.start < b.start or a.start == b.start and a.text < b.text
  end)
  for index, cue in ipairs(cues) do
    cues[index] = ("%d\n%s --> %s\n%s\n"):format(
      index,
      stamp(cue.start),
      stamp(cue.start + 1.5),
      cue.text
    )
  end
  return table.concat(cues, "\n")
end

return narration
