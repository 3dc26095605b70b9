-- Large generated collections with 64 concepts and transcripts. Each shot's features mix those of
-- three frames of the demo's footage, and its concept is decided by the frame that weighs most.
-- Up to 100,000 shots have the standard preset's features at full width, for the key frame;
-- more have only a 256-dimensional embedding.
local base = require("moonreel.native.base")
local features = require("moonreel.index.features")
local files = require("moonreel.util.files")
local mr = require("moonreel")
local native = require("moonreel.native.learn")
local tidy = require("moonreel.index.tidy")

local generated = { CONCEPTS = 64 }

local FULL_WIDTH_UP_TO, SHOTS_PER_VIDEO, SEGMENT, BLOCK = 100000, 200, 10000, 500
local WEIGHTS, WORDS, WORDS_PER_SHOT, SEED = { 0.45, 0.3, 0.25 }, 50000, 8, 11

local function work_folder(name)
  local folder = assert(os.getenv("MOONREEL_FIGURES"), "use scripts/figures") .. "/" .. name
  files.make_folder(folder)
  return folder
end

local function source_collection()
  local folder = work_folder("generated-source")
  local c = mr.open(folder .. "/source.reel", { create = true })
  if #c == 0 then
    require("footage").generate(folder, 8)
    c:index(folder .. "/footage")
  end
  return c
end

local function shot_id(shot)
  return ("shot%d_%d"):format((shot - 1) // SHOTS_PER_VIDEO + 1, (shot - 1) % SHOTS_PER_VIDEO + 1)
end

local function write_table(path, header, count, line_of)
  files.write(path, function(file)
    file:write(header, "\n")
    for shot = 1, count do
      file:write(line_of(shot), "\n")
    end
    return true
  end)
  return path
end

local function mix(rows, ingredients, first, last)
  local parts = {}
  for index, list in ipairs(ingredients) do
    parts[index] = rows:take(list:slice(first, last))
  end
  return native.blend(parts, WEIGHTS)
end

local function add_full_width(c, source, ingredients)
  for _, feature in ipairs(source:features()) do
    local id, rows = features.add(c, features.definition(feature)), feature:rows():astype("f32")
    for start = 1, #c, SEGMENT do
      local blocks, stop = {}, math.min(start + SEGMENT - 1, #c)
      for first = start, stop, BLOCK do
        blocks[#blocks + 1] =
          mix(rows, ingredients, first, math.min(first + BLOCK - 1, stop)):astype(feature.type)
        collectgarbage()
      end
      c:change(function()
        c.db:run(
          "INSERT INTO feature_segments (feature, values_file, shots_file) VALUES (?, ?, ?)",
          id,
          c.storage:add_matrix(feature.name, base.stack(blocks)),
          c.storage:add_matrix("shots", c:snapshot().serials:slice(start, stop))
        )
      end)
    end
  end
  tidy(c)
end

local function write_embedding(path, source, ingredients, random)
  local codes = base.stack(source:features()[1]:compact().blocks):astype("f32")
  local rows, blocks = native.product(codes, random:matrix(codes:cols(), 256, "normal")), {}
  for first = 1, ingredients[1]:rows(), SEGMENT do
    blocks[#blocks + 1] =
      mix(rows, ingredients, first, math.min(first + SEGMENT - 1, ingredients[1]:rows()))
  end
  mr.matrix.save(path, base.stack(blocks))
  return path
end

-- Returns the collection's path, and its folder, which holds labels-5000.csv (all concepts) and
-- labels-50000.csv (four).
-- `run` is given each import as the words of a command. A finished collection is used again.
function generated.open(count, run)
  local folder = work_folder("generated-" .. count)
  local path = folder .. "/c.reel"
  if files.kind(folder .. "/finished") then return path, folder end
  files.remove(path)
  local source <close> = source_collection()
  local random, ingredients = mr.random(SEED, count), {}
  for index = 1, #WEIGHTS do
    local list = {}
    for shot = 1, count do
      list[shot] = random:integer(#source)
    end
    ingredients[index] = base.matrix(list, "i32"):transpose()
  end
  local function concept_of(shot)
    return ("concept%02d"):format(ingredients[1]:get(shot) % generated.CONCEPTS)
  end
  local function times_of(shot)
    local start = (shot - 1) % SHOTS_PER_VIDEO * 4
    return ("%d.mp4"):format((shot - 1) // SHOTS_PER_VIDEO + 1), start, start + 4
  end

  run(
    "import",
    path,
    "shots",
    write_table(folder .. "/shots.csv", "file,start,end", count, function(shot)
      return ("%s,%d,%d"):format(times_of(shot))
    end)
  )
  run(
    "import",
    path,
    "transcripts",
    write_table(folder .. "/said.csv", "shot,text", count, function(shot)
      local words = { random:uniform() < 0.3 and concept_of(shot) or "the" }
      for index = 2, WORDS_PER_SHOT do
        words[index] = "w" .. math.floor(WORDS ^ random:uniform()) -- Zipf's law
      end
      return shot_id(shot) .. "," .. table.concat(words, " ")
    end)
  )
  if count <= FULL_WIDTH_UP_TO then
    local c <close> = mr.open(path)
    add_full_width(c, source, ingredients)
  else
    local embedding = write_embedding(folder .. "/embedding.npy", source, ingredients, random)
    run("import", path, "feature", "embedding", embedding)
    files.remove(embedding)
  end
  for labelled, concepts in pairs { [5000] = generated.CONCEPTS, [50000] = 4 } do
    local labels = ("%s/labels-%d.csv"):format(folder, labelled)
    write_table(labels, "file,start,end,label", math.min(labelled, count), function(shot)
      local known = ingredients[1]:get(shot) % generated.CONCEPTS < concepts
      return ("%s,%d,%d,"):format(times_of(shot)) .. (known and concept_of(shot) or "")
    end)
  end
  files.write(folder .. "/finished", "")
  return path, folder
end

return generated
