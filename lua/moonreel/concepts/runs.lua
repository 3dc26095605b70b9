-- A run is a plain table that says how detectors are made, perhaps from other runs. Training one
-- gives a tree of the same shape, whose nodes score shots. Each kind has a file in kinds/.
local Model = require("moonreel.learn.model")
local bundle = require("moonreel.util.bundle")
local linear = require("moonreel.concepts.linear")
local methods = require("moonreel.learn.methods")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.DetectionRun
---@field method? string A learner (default "svm"), or a way to combine runs; see doc/detectors.md.
---@field title? string Its name in reports.
---@field compete? boolean Whether concepts compete where the labels exclude each other.
---@field [string] any The method's own options.

---@class moonreel.DetectorNode
---@field kind string
---@field features? moonreel.UsedFeature[] Those that it reads itself.
---@field children? moonreel.DetectorNode[]
---@field [string] any

---@class moonreel.RunKind
---@field check fun(run: table, c: moonreel.Collection): table May return a run of another kind.
---@field fit fun(run: table, task: moonreel.Task): moonreel.DetectorNode, moonreel.Matrix
---@field score fun(node: moonreel.DetectorNode, shots: moonreel.Shots): moonreel.Matrix
---@field suits? fun(labels: moonreel.Matrix): boolean
---@field describe fun(node: moonreel.DetectorNode, concept: integer): string

local runs = {}

local KIND_OF_METHOD =
  { fuse = "fused", best = "fused", bayes = "bayes", text = "text", ["cross-domain"] = "borrowed" }
for _, name in ipairs(methods.names) do
  KIND_OF_METHOD[name] = "learnt"
end

runs.methods = tables.keys(KIND_OF_METHOD)

local sources = {}
for _, name in
  pairs(
    tables.merge(KIND_OF_METHOD, { "exclusive", "joined", "monochrome", "pretrained", "stated" })
  )
do
  sources[name] = "moonreel.concepts.kinds." .. name
end

---@type table<string, moonreel.RunKind>
local kinds = tables.lazy(sources, "kind of detector")

---Checks a run, fills in its defaults, and settles which of the collection's features it uses.
---@param run moonreel.DetectionRun|string A string is a method with its defaults.
---@param c moonreel.Collection
---@return table
function runs.check(run, c)
  options.value("learn", "a run", run, { "table|string", required = true })
  local given = type(run) == "string" and { method = run } or tables.merge(run --[[@as table]])
  local rule = { "string", default = "svm", choices = runs.methods }
  given.method = options.value("learn", "method", given.method, rule)
  local name = KIND_OF_METHOD[given.method]
  local title = options.value("learn", "title", given.title, { "string", default = given.method })
  local compete = options.value("learn", "compete", given.compete, { "boolean" })
  if compete == nil then compete = name == "learnt" or given.method == "best" end
  given.title, given.compete = nil, nil
  local checked = kinds[name].check(given, c)
  return tables.merge({ kind = name }, checked, { title = title, compete = compete })
end

---Has the concepts of an outermost run compete, if it allows that and the labels exclude each other.
---@param run table As `check` returns it.
---@param labels moonreel.Matrix
---@return table
function runs.outermost(run, labels)
  if not (run.compete and kinds.exclusive.suits(labels)) then return run end
  return { kind = "exclusive", title = run.title, children = { run } }
end

---@param run table As `check` returns it.
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix held_out Log-odds to choose by. They also tuned it, so never report them.
function runs.fit(run, task)
  local node, held_out = kinds[run.kind].fit(run, task)
  node.kind = run.kind
  return node, held_out
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix log_odds
function runs.score(node, shots)
  shots.scored = shots.scored or setmetatable({}, { __mode = "k" })
  shots.scored[node] = shots.scored[node] or kinds[node.kind].score(node, shots)
  return shots.scored[node]
end

---@param node moonreel.DetectorNode
---@param concept integer
---@return string
function runs.describe(node, concept)
  return kinds[node.kind].describe(node, concept)
end

---A copy of a tree, with each node's model changed. A node that occurs twice is changed once.
---@param node moonreel.DetectorNode
---@param change fun(model: any): any
---@param copies table<moonreel.DetectorNode, moonreel.DetectorNode>
---@return moonreel.DetectorNode
local function with_models(node, change, copies)
  local children = node.children
    and tables.map(node.children, function(child)
      return with_models(child, change, copies)
    end)
  copies[node] = copies[node]
    or tables.merge(node, { children = children, model = node.model and change(node.model) })
  return copies[node]
end

---Models that keep the same training examples come to share one copy of them.
---@param node moonreel.DetectorNode
---@return table plain
function runs.data(node)
  local by_digest = {}
  return with_models(node, function(model)
    local data = model:data()
    for name, values in pairs(data.basis and data.basis.values or {}) do
      local digest = bundle.fingerprint(values)
      by_digest[digest] = by_digest[digest] or values
      data.basis.values[name] = by_digest[digest]
    end
    return data
  end, {})
end

---Models that keep the same training examples come to share their distances to new shots.
---@param data table
---@return moonreel.DetectorNode
function runs.from_data(data)
  local bases = {}
  return with_models(data, function(plain)
    local model, key = Model.from_data(plain), {}
    if not plain.basis then return model end
    for name, values in pairs(plain.basis.values) do
      key[name] = { ("%p"):format(values), plain.basis.scales[name] }
    end
    local digest = bundle.fingerprint(key)
    bases[digest] = bases[digest] or model.basis
    model.basis = bases[digest]
    return model
  end, {})
end

---Gives a tree's kernel models the fast route, or takes it from them.
---@param data table As `data` returns it. It is changed.
---@param fast boolean
---@return table data
local function set_route(data, fast)
  local model = fast and data.model and not data.linear and Model.from_data(data.model)
  data.linear = fast and (data.linear or model and linear.suits(model) and linear.distil(model))
    or nil
  for _, child in ipairs(data.children or {}) do
    set_route(child, fast)
  end
  return data
end

---Chooses the route for scoring so many shots, unless the user has.
---@param data table
---@param shots integer
---@return table data
function runs.route_for(data, shots)
  local fast = data.scoring == "fast" or data.scoring ~= "exact" and shots >= linear.FROM_SHOTS
  return set_route(data, fast)
end

---Whether a run, or one within it, also learns from shots without labels.
---@param run table
---@return boolean
function runs.want_unlabelled(run)
  return run.unlabelled or #tables.filter(run.children or {}, runs.want_unlabelled) > 0
end

---The features that a run or a tree reads, each once.
---@param node moonreel.DetectorNode
---@param found? table<string, moonreel.UsedFeature>
---@return table<string, moonreel.UsedFeature> by_fingerprint
function runs.features(node, found)
  found = found or {}
  for _, feature in ipairs(node.features or {}) do
    found[feature.fingerprint] = feature
  end
  for _, child in ipairs(node.children or {}) do
    runs.features(child, found)
  end
  return found
end

return runs
