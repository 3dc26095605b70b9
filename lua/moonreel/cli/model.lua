-- moonreel model: adds, lists and removes pretrained models, and makes concepts from names.
local arguments = require("moonreel.cli.arguments")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local store = require("moonreel.models.store")
local tables = require("moonreel.util.tables")

local command = {}

---@param parser any
function command.configure(parser)
  parser:command_target("action")
  local add = parser:command("add", "Copy a model from a folder, or download it.")
  add:argument("source", "A folder, OWNER/NAME on huggingface.co, or clip for the default.")
  add:option("--name", "What to call it (default: the last part of the source).")
  add:option("--variant", "Take model_VARIANT.onnx and the like, such as quantized.")
  add:option("--revision", "A branch, tag or commit (default main).")
  local list = parser:command("list", "List the models that have been added.")
  local remove = parser:command("remove", "Delete a model.")
  remove:argument("name")
  local concepts = parser:command("concepts", "Make a zero-shot detector for each name.")
  concepts:argument("collection", "Indexed with a text-image model.")
  concepts:argument("name", "Such as 'dog' or 'people dancing'."):args("*")
  concepts:option("--names", "A file with a name on each line."):argname("FILE"):target("file")
  concepts:option("--prompt", "A sentence with {} for the name."):argname("TEXT"):count("*")
  concepts:option("--feature", "The embedding, if the collection has several."):argname("NAME")
  concepts:flag("--exclusive", "A shot shows just one of them, so they compete.")
  concepts:option("--prefix", "Put this before each concept's name."):argname("TEXT")
  concepts:flag("--replace", "Replace concepts of the same names.")
  arguments.compute(concepts)
  for _, action in ipairs { add, list, remove, concepts } do
    action.error = parser.error
  end
end

---@param info moonreel.ModelInfo
---@return string
local function use_of(info)
  if info.classes then return ("classifier of %d classes"):format(info.dims) end
  return ("%s in %d values"):format(info.text and "pictures and texts" or "pictures", info.dims)
end

local ACTIONS = {}

function ACTIONS.add(args)
  local opts = { name = args.name, variant = args.variant, revision = args.revision }
  local info = require("moonreel.models.add")(args.source, opts)
  local next_step = "use it with: moonreel index COLLECTION --model " .. info.name
  log.note("added %s (%s); %s", info.name, use_of(info), next_step)
end

function ACTIONS.list()
  local rows = tables.map(store.list(), function(info)
    return { info.name, use_of(info), format.bytes(info.bytes), info.source }
  end)
  if #rows > 0 then
    print(format.table(tables.extend({ { "name", "output", "size", "source" } }, rows)))
  else
    log.note("%s has no models; add the default with: moonreel model add clip", store.folder())
  end
  local onnx, problem = require("moonreel.models.runtime").find()
  log.note("%s", onnx and "ONNX Runtime " .. onnx.version or problem)
end

function ACTIONS.remove(args)
  store.remove(args.name)
end

function ACTIONS.concepts(args, parser)
  local names = args.name
  for line in (args.file and files.read_text(args.file) or ""):gmatch("%S[^\n]*") do
    names[#names + 1] = line:match(".*%S")
  end
  if #names == 0 then parser:error("give the concepts' names, or a file of them with --names") end
  local c <close> = require("moonreel.open")(args.collection)
  require("moonreel.concepts.pretrained").zero_shot(c, names, {
    feature = args.feature,
    prompts = args.prompt[1] and args.prompt,
    exclusive = args.exclusive,
    prefix = args.prefix,
    replace = args.replace,
  })
  log.note("scored %s for %s", format.count(#c, "shot"), format.count(#names, "concept"))
end

---@param args table
---@param parser any
function command.run(args, parser)
  ACTIONS[args.action](args, parser)
end

return command
