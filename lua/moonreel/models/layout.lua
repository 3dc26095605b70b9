-- Which files of a repository or a folder make up a model.
local errors = require("moonreel.util.errors")
local tables = require("moonreel.util.tables")

---@class moonreel.ModelLayout
---@field image string The graph that takes pictures.
---@field text? string The graph that may take texts, which can be the same.
---@field files string[]

local SETTINGS = { "config.json", "preprocessor_config.json", "tokenizer.json", "labels.txt" }

---@param path string
---@return string? stem Nil unless it is a graph, at the top or in onnx/, with a harmless name.
local function graph_stem(path)
  return path:gsub("^onnx/", ""):match("^(%w[%w_.+-]*)%.onnx$")
end

---Weights beyond 2 GB, and those of some exporters, lie beside their graph.
---@param path string
---@param graph? string
---@return boolean
local function belongs_to(path, graph)
  local rest = graph and path:sub(1, #graph) == graph and path:sub(#graph + 1)
  return rest == "" or rest and rest:find("^[_.]data[_%d]*$") ~= nil or false
end

---@param source string For messages.
---@param sizes table<string, any> Keyed by the path of every file.
---@param variant? string As in `model_VARIANT.onnx`.
---@return moonreel.ModelLayout
return function(source, sizes, variant)
  local paths, by_stem, suffix = tables.keys(sizes), {}, variant and "_" .. variant or ""
  local graphs = tables.filter(paths, graph_stem)
  for _, path in ipairs(graphs) do
    by_stem[graph_stem(path)] = path
  end
  if #graphs == 0 then
    errors.fail("%s has no .onnx file, at the top or in onnx/; use an ONNX export of it", source)
  end
  local only = #graphs == 1 and not variant and graphs[1] or nil
  local image = by_stem["vision_model" .. suffix] or by_stem["model" .. suffix] or only
  if not image then
    local problem = "%s has neither vision_model%s.onnx nor model%s.onnx; its graphs are %s"
    errors.fail(problem, source, suffix, suffix, table.concat(graphs, ", "))
  end
  if not (sizes["preprocessor_config.json"] or sizes["config.json"]) then
    errors.fail("%s has no preprocessor_config.json; doc/models.md shows how to write one", source)
  end
  local text = sizes["tokenizer.json"] and (by_stem["text_model" .. suffix] or image)
  local needed = tables.filter(SETTINGS, function(path)
    return sizes[path]
  end)
  local weights = tables.filter(paths, function(path)
    return belongs_to(path, image) or belongs_to(path, text)
  end)
  return { image = image, text = text, files = tables.extend(needed, weights) }
end
