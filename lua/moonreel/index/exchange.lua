-- Features to and from other tools: a matrix file, and a list with the shot of each row.
local base = require("moonreel.native.base")
local compact = require("moonreel.collection.compact")
local detectors = require("moonreel.collection.detectors")
local errors = require("moonreel.util.errors")
local features = require("moonreel.index.features")
local files = require("moonreel.util.files")
local libsvm_text = require("moonreel.index.libsvm_text")
local npy = require("moonreel.util.npy")
local options = require("moonreel.util.options")
local recipes = require("moonreel.index.recipes")
local store = require("moonreel.native.store")

---@class moonreel.ExchangeOptions
---@field ids? string|string[] A file with the shot of each row (default: the name + `.ids`); on import, also a list.
---@field kernel? "rbf"|"chi2" On import: how rows are compared (default `rbf`).
---@field sound? boolean On import: it describes sound, so `visual` does not select it.

local exchange = {}

local BLOCK_VALUES = 4 << 20

---@param c moonreel.Collection
---@param name string
---@param path string
---@param opts? moonreel.ExchangeOptions
function exchange.export(c, name, path, opts)
  options.expect("export_feature", "the path", path, "path")
  local ids_path = options.check("export_feature", opts, { ids = { "string" } }).ids
  local feature, items, as_npy = c:feature(name), c:items(), files.extension(path) == "npy"
  local positions, step = feature:positions(), math.max(BLOCK_VALUES // feature.dims, 1)
  files.write(path, function(file)
    files.must(path, file:write(as_npy and npy.header("f32", positions:rows(), feature.dims) or ""))
    for first = 1, positions:rows(), step do
      local some = positions:slice(first, math.min(first + step - 1, positions:rows()))
      local rows = feature:rows(some):astype("f32")
      files.must(path, file:write(as_npy and rows:bytes() or libsvm_text.lines(rows)))
    end
    return true
  end)
  local ids = {}
  for row, position in ipairs(positions:values()) do
    ids[row] = items:id(position) .. "\n"
  end
  files.write(ids_path or path .. ".ids", table.concat(ids))
end

---@param c moonreel.Collection
---@param ids string|string[]
---@return moonreel.Matrix positions
local function positions_of(c, ids)
  local items, positions, seen = c:items(), {}, {}
  local function add(id, where)
    local position = type(id) == "string" and items:position(id)
      or error(("%s: %s has no shot '%s'"):format(where, c.path, id), 0)
    if seen[position] then errors.fail("%s: %s is listed twice", where, id) end
    positions[#positions + 1], seen[position] = position, true
  end
  if type(ids) == "table" then
    for index, id in ipairs(ids) do
      add(id, "id " .. index)
    end
  else
    local number = 0
    for line in files.read_text(ids):gmatch("[^\n]*") do
      local id = line:match('[^%s",;]+')
      number = number + 1
      local header = id and #positions == 0 and (id:lower() == "id" or id:lower() == "shot")
      if id and not header then add(id, ids .. ":" .. number) end
    end
  end
  return base.matrix(positions, "i32"):transpose()
end

---@param c moonreel.Collection
---@param recipe moonreel.Recipe
---@param values moonreel.Matrix
---@param positions moonreel.Matrix
local function replace(c, recipe, values, positions)
  local row_by_position = store.first_rows(positions, #c)
  local order = store.lookup(row_by_position, store.select(row_by_position))
  local in_order = order == base.sequence(1, order:rows())
  local id = features.add(c, { recipe = recipe })
  c.db:run(
    "UPDATE features SET retired = (id != ?), basis_file = iif(id = ?1, NULL, basis_file) WHERE name = ?",
    id,
    recipe.name
  )
  c.db:run("DELETE FROM feature_segments WHERE feature = ?", id)
  c.db:run(
    "INSERT INTO feature_segments (feature, values_file, shots_file) VALUES (?, ?, ?)",
    id,
    c.storage:add_matrix(recipe.name, in_order and values or values:take(order)),
    c.storage:add_matrix("shots", c:snapshot().serials:take(positions:take(order)))
  )
  detectors.drop_unused(c)
end

---A matrix, given or read from a file, and the shot of each of its rows.
---@param c moonreel.Collection
---@param source string|moonreel.Matrix
---@param ids? string|string[]
---@param read fun(path: string): moonreel.Matrix
---@return moonreel.Matrix values
---@return moonreel.Matrix positions
---@return string name For messages.
function exchange.rows_and_shots(c, source, ids, read)
  local where, values = "the matrix", source
  if type(source) == "string" then
    where, values = source, read(source)
    ids = ids or files.kind(source .. ".ids") and source .. ".ids" or nil
  end
  values = base.matrix(values --[[@as moonreel.Matrix]], "f32")
  local positions = ids and positions_of(c, ids) or base.sequence(1, #c)
  if positions:rows() ~= values:rows() or values:rows() == 0 then
    local fix = ids and "ids are listed"
      or "shots are in the collection; list the shot of each row with --ids"
    errors.fail("%s has %d rows, but %d %s", where, values:rows(), positions:rows(), fix)
  end
  return values, positions, where
end

local IMPORT_OPTIONS = { ids = { "string|table" }, kernel = { "string" }, sound = { "boolean" } }

---@param c moonreel.Collection
---@param name string
---@param source string|moonreel.Matrix
---@param opts? moonreel.ExchangeOptions
---@return moonreel.Feature
function exchange.import(c, name, source, opts)
  options.expect("import_feature", "the source", source, "path|Matrix|table")
  local checked = options.check("import_feature", opts, IMPORT_OPTIONS)
  local values, positions, where = exchange.rows_and_shots(c, source, checked.ids, function(path)
    return files.extension(path) == "npy" and npy.load(path) or libsvm_text.read(path)
  end)
  if values:first_nonfinite() then
    errors.fail(
      "%s: row %d holds NaN or an infinity; leave that shot out",
      where,
      values:first_nonfinite()
    )
  end
  for _, feature in ipairs(c:features()) do
    if feature.name == name and recipes.computable(feature) then
      errors.fail("%s computes its own feature '%s'; choose another name", c.path, name)
    end
  end
  local recipe = recipes.check {
    name = name,
    kind = "imported",
    dims = values:cols(),
    kernel = checked.kernel,
    sound = checked.sound or nil,
    source = base.digest(values),
  }
  c:writing(function()
    c:change(replace, c, recipe, values, positions)
    compact.save(c:feature(name))
  end)
  return c:feature(name)
end

return exchange
