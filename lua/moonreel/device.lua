-- mr.device: whether soft assignment, k-means and chi-square run on the CPU or on a card.
local log = require("moonreel.util.log")
local native = require("moonreel.native.codebook")
local options = require("moonreel.util.options")

local device = {}

---Passes on the results of a kernel, with a warning if the CPU had to take over from a card.
---@param ... any
---@return any ...
function device.reported(...)
  local problem = native.take_device_warning()
  if problem then log.warn("%s; the CPU takes over, and nothing is lost", problem) end
  return ...
end

---Chooses `auto`, `cpu` or `cuda` and returns the previous choice; with no choice, returns the device in use and why.
---@param choice? "auto"|"cpu"|"cuda" `cuda` raises an error unless a card is usable.
---@return string name
---@return string? reason
function device.use(choice)
  if choice == nil then return device.reported(native.device_in_use()) end
  options.value("device", "device", choice, { "string", choices = { "auto", "cpu", "cuda" } })
  return native.choose_device(choice)
end

return device
