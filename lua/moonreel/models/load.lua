local Network = require("moonreel.models.network")
local store = require("moonreel.models.store")

---A model that has been added, ready to embed pictures and texts.
---@param name string
---@return moonreel.Network
local function load(name)
  return Network.shared(store.find(name))
end

return load
