-- ONNX Runtime, which is optional.
local errors = require("moonreel.util.errors")

local runtime = {}

local MODULE = "moonreel.native.onnx"
local ADVICE = "in moonreel's source folder, run scripts/setup-models (see doc/models.md)"

---The C module, or nil and how to get it.
---@return moonreel.Onnx?
---@return string?
function runtime.find()
  if not package.searchpath(MODULE, package.cpath) then
    return nil, "pretrained models need ONNX Runtime, and moonreel was built without it; " .. ADVICE
  end
  local loaded, onnx = errors.try(require, MODULE)
  if loaded then return onnx end
  return nil, ("ONNX Runtime does not load (%s); %s"):format(onnx:match("[^\n\t]*$"), ADVICE)
end

---@return moonreel.Onnx
function runtime.require()
  local onnx, problem = runtime.find()
  return onnx or error(problem, 0)
end

return runtime
