-- Tokens and embeddings beside those of Transformers and PyTorch, from the files on. MOONREEL_TORCH
-- names a Python with the packages of bench/export_model.py. The pictures are photographs of two
-- data sets, and video frames enlarged to 1080p, which moonreel scales twice.
local datasets = require("bench.datasets")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local json = require("dkjson")
local learn = require("moonreel.native.learn")
local mr = require("moonreel")
local tables = require("moonreel.util.tables")
local unit = require("moonreel.native.models").unit

local python = os.getenv("MOONREEL_TORCH")
if not python then return print("skipped: MOONREEL_TORCH is not set") end

local folder, EACH = os.getenv("MOONREEL_FIGURES") .. "/models-reference", 8
files.make_folder(folder)
require("moonreel.models.store").folder = function()
  return folder .. "/added"
end

local paths = {}
for _, name in ipairs { "flowers17", "scenes15", "ucf11-subset" } do
  local rows = datasets.rows(name)
  for index = 1, EACH do
    local path = rows[index * #rows // EACH].path
    if name == "ucf11-subset" then
      local large = mr.media.resize(mr.media.frame(path), 1920, 1080)
      path = ("%s/%d.jpg"):format(folder, index)
      files.write(path, mr.media.jpeg(large, { size = 1920 }))
    end
    paths[#paths + 1] = path
  end
end

if not files.kind(folder .. "/reference.json") then
  local script = files.parent(arg[0]) .. "/../peers/models_reference.py"
  local words = tables.map({ python, script, folder, table.unpack(paths) }, format.shell)
  assert(os.execute(table.concat(words, " ") .. " >&2"))
end

local function lowest_cosine(ours, theirs)
  local products, lowest = learn.dot_products(unit(ours), unit(theirs)), 1
  for row = 1, #theirs do
    lowest = math.min(lowest, products:get(row, row))
  end
  return ("%.5f"):format(lowest)
end

local answers = json.decode(files.read_text(folder .. "/reference.json"))
files.remove(folder .. "/added")
for _, name in ipairs(tables.keys(answers)) do
  mr.models.add(folder .. "/" .. name)
  local model, expected = mr.models.load(name), answers[name]
  local size = require("moonreel.index.recipes").check("model:" .. name).size
  local rows = model:embed_images((mr.media.frames(paths, { size = size })))
  print(name, #paths .. " pictures, lowest cosine " .. lowest_cosine(rows, expected.rows))
  if expected.texts then
    local some, equal = table.move(expected.texts, 1, #expected.text_rows, 1, {}), 0
    local cosine = lowest_cosine(model:embed_texts(some), expected.text_rows)
    print(name, #some .. " texts, lowest cosine " .. cosine)
    for index, text in ipairs(expected.texts) do
      local same = table.concat(model:tokens(text), " ")
        == table.concat(expected.tokens[index], " ")
      equal = equal + (same and 1 or 0)
    end
    print(name, ("%d of %d texts have equal tokens"):format(equal, #expected.texts))
  end
end
