-- The demo's folder, made once for all specs that read it, and what the demo printed.
local support = require("spec.support")

local folder = support.path()
local output, problems, status = support.execute {
  "env",
  "LUA_PATH_5_4=demo/?.lua;lua/?.lua;lua/?/init.lua;;",
  "lua5.4",
  "demo/generated.lua",
  folder,
  "9",
}
assert(status == 0, problems)

return { folder = folder, output = output }
