-- Item sets: the ids that Scores are about.
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local options = require("moonreel.util.options")
local rank = require("moonreel.native.rank")

---A set of ids at fixed positions: a collection's shots at one moment, or the documents of runs.
---`#items` is their number.
---@class moonreel.Items
---@field describe? fun(position: integer): table Gives `file`, `start` and `stop` for printing.
---@field collection? any The collection whose shots these are.
---@operator len: integer
local Items = {}

---The id at a position.
---@param position integer
---@return string
function Items:id(position)
  return rank.id(self, position)
end

---The position of an id, or nil if the set lacks it.
---@param id string
---@return integer?
function Items:position(id)
  return rank.position(self, id)
end

local SETTABLE = { describe = true, collection = true }
local metatable = rank.items_metatable
metatable.__len = rank.size

function metatable.__index(items, name)
  return Items[name] or rank.fields(items)[name]
end

function metatable.__newindex(items, name, value)
  errors.lookup("field of Items", name, SETTABLE)
  rank.fields(items)[name] = value
end

function metatable.__tostring(items)
  return format.count(#items, "item")
end

---@class moonreel.ItemsOptions
---@field ids string[]|string Distinct ids: a list, or one string with an id a line.
---@field video? moonreel.Indices A video's shots are adjacent and in time order.
---@field start? number[]|moonreel.Matrix Seconds.
---@field stop? number[]|moonreel.Matrix
---@field describe? fun(position: integer): table
---@field collection? any

local COLUMN = { "table|Matrix" }
local RULES = {
  ids = { "table|string", required = true },
  video = COLUMN,
  start = COLUMN,
  stop = COLUMN,
  describe = { "function" },
  collection = { "any" },
}

---Makes an item set.
---@param opts moonreel.ItemsOptions
---@return moonreel.Items
return function(opts)
  opts = options.check("items", opts, RULES)
  local items = rank.items(opts.ids, opts.video, opts.start, opts.stop)
  items.describe, items.collection = opts.describe, opts.collection
  return items
end
