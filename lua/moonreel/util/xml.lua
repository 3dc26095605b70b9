local errors = require("moonreel.util.errors")
local lxp = require("lxp")

---Parses a whole document with LuaExpat's callbacks. No DTD or other external entity is loaded.
---@param bytes string
---@param path string For messages.
---@param callbacks table<string, function>
return function(bytes, path, callbacks)
  local parser = lxp.new(callbacks)
  local parsed, problem, line = parser:parse(bytes)
  if parsed then
    parsed, problem, line = parser:parse()
  end
  if not parsed then errors.fail("%s:%d: not valid XML: %s", path, line, problem) end
end
