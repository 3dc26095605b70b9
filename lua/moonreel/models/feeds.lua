-- What to give each input of a graph. Exports differ in names, types, masks and free axes, and some
-- have one graph for both pictures and texts, whose other half then gets a stand-in.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local tables = require("moonreel.util.tables")

local feeds = {}

local CLIP_CONTEXT = 77

---@param port moonreel.Port
---@return "pixels"|"ids"|"mask"|"positions"|nil
local function role_of(port)
  if #port.shape == 4 then return (port.type == "f32" or port.type == "u8") and "pixels" or nil end
  if #port.shape ~= 2 or port.type ~= "i32" and port.type ~= "i64" then return nil end
  return port.name:find("mask") and "mask" or port.name:find("position") and "positions" or "ids"
end

---@param graph moonreel.Graph
---@return table<string, moonreel.Port> inputs By role.
function feeds.inputs(graph)
  local inputs = {}
  for _, port in ipairs((graph:ports())) do
    local role = role_of(port)
    if not role or inputs[role] then
      local wanted = "a batch of pictures (f32 or u8), token ids, their mask or their positions"
      errors.fail("the graph's input '%s' is none of %s", port.name, wanted)
    end
    inputs[role or ""] = port
  end
  return inputs
end

---The most tokens that a graph takes.
---@param inputs table<string, moonreel.Port>
---@return integer
function feeds.context(inputs)
  return inputs.ids.shape[2] > 0 and inputs.ids.shape[2] or CLIP_CONTEXT
end

---@param port moonreel.Port
---@param how moonreel.Preprocessing
---@param pixels moonreel.Matrix
---@return moonreel.Feed
local function picture_feed(port, how, pixels)
  local shape = { pixels:rows(), how.height, how.width }
  table.insert(shape, how.channels_last and 4 or 2, 3)
  return { port.name, port.type, shape, port.type == "u8" and pixels:astype("u8") or pixels }
end

---A text is padded only where the length is fixed. CLIP reads from left to right and answers at the
---end token, so padding changes nothing but the time.
---@param inputs table<string, moonreel.Port>
---@param ids integer[]
---@return moonreel.Feed[]
local function text_feeds(inputs, ids)
  local length, rows = math.max(inputs.ids.shape[2], #ids), { ids = {}, mask = {}, positions = {} }
  for at = 1, length do
    rows.ids[at], rows.mask[at], rows.positions[at] = ids[at] or 0, ids[at] and 1 or 0, at - 1
  end
  local roles = tables.filter({ "ids", "mask", "positions" }, function(role)
    return inputs[role]
  end)
  return tables.map(roles, function(role)
    return { inputs[role].name, inputs[role].type, { 1, length }, base.matrix(rows[role], "i32") }
  end)
end

---@param inputs table<string, moonreel.Port>
---@param how moonreel.Preprocessing
---@param pixels moonreel.Matrix
---@return moonreel.Feed[]
function feeds.pictures(inputs, how, pixels)
  local stand_in = inputs.ids and text_feeds(inputs, { 0 }) or {}
  return tables.extend({ picture_feed(inputs.pixels, how, pixels) }, stand_in)
end

---@param inputs table<string, moonreel.Port>
---@param how moonreel.Preprocessing
---@param ids integer[]
---@return moonreel.Feed[]
function feeds.text(inputs, how, ids)
  local blank = inputs.pixels and base.filled(1, 3 * how.width * how.height, 0)
  local stand_in = blank and picture_feed(inputs.pixels, how, blank)
  return tables.extend(text_feeds(inputs, ids), { stand_in })
end

return feeds
