-- Topics and judgements for the generated footage, from the storyboard that it was drawn from.
local files = require("moonreel.util.files")
local tables = require("moonreel.util.tables")

local EXAMPLES, FEWEST_RELEVANT = 3, 6

-- Some use a synonym, or no concept's name at all, as real topics do.
local WISHES = {
  { "the streets of a city", "city" },
  { "a forest with pine trees", "forest" },
  { "a sandy beach", "beach" },
  { "snowy mountains", "mountain" },
  { "dunes in a desert", "desert" },
  { "an automobile", "car" },
  { "a sailing boat", "boat" },
  { "an airplane in the sky", "airplane" },
  { "a hot air balloon", "balloon" },
  { "outdoors at night", "night" },
  { "a car in the city", "car", "city" },
  { "a car in the desert", "car", "desert" },
  { "a car among the trees of a forest", "car", "forest" },
  { "a car in the mountains", "car", "mountain" },
  { "a car at night", "car", "night" },
  { "a balloon over the mountains", "balloon", "mountain" },
  { "a balloon above a forest", "balloon", "forest" },
  { "balloons over the desert", "balloon", "desert" },
  { "an aeroplane over a city", "airplane", "city" },
  { "a plane over the desert", "airplane", "desert" },
  { "an airplane above the forest", "airplane", "forest" },
  { "an airplane over the mountains", "airplane", "mountain" },
  { "a city at night", "city", "night" },
  { "the beach at night", "beach", "night" },
}

local function shows(scene, wish)
  local labels = tables.invert(scene.labels)
  return labels[wish[2]] and labels[wish[3] or wish[2]]
end

-- Writes FOLDER/topics.tsv and FOLDER/qrels.txt. A shot is judged by the scene at its middle.
return function(folder, c, scenes_of, shot_seconds)
  local topics, qrels = { "id\ttext\texamples\n" }, {}
  for number, wish in ipairs(WISHES) do
    local id, relevant, lines = tostring(100 + number), {}, {}
    for shot in c:shots() do
      local scene =
        scenes_of[files.name(shot.file)][(shot.start + shot.stop) / 2 // shot_seconds + 1]
      relevant[#relevant + 1] = shows(scene, wish) and shot.id or nil
      lines[#lines + 1] = ("%s 0 %s %d\n"):format(id, shot.id, shows(scene, wish) and 1 or 0)
    end
    if #relevant >= FEWEST_RELEVANT then
      local examples = table.concat(relevant, " ", 1, EXAMPLES)
      topics[#topics + 1] = ("%s\t%s\t%s\n"):format(id, wish[1], examples)
      tables.extend(qrels, lines)
    end
  end
  files.write(folder .. "/topics.tsv", table.concat(topics))
  files.write(folder .. "/qrels.txt", table.concat(qrels))
end
