-- What Scores were made from, kept only where it leads to a named source.
local rank = require("moonreel.native.rank")

---How a result's score is shared among its operands: in proportion to their terms in a sum or a
---difference, to the one that was picked, or equally.
---@alias moonreel.Sharing "sum"|"difference"|"pick"|"equal"

---@class moonreel.Origin
---@field name? string Set for a source, which has no operands.
---@field sharing? moonreel.Sharing
---@field stand_ins? number[] What each operand is worth where it is absent.
---@field [integer] any The operands: Scores or numbers.

local origin = {}

---Records that `result` was made from one or two operands.
---@param result moonreel.Scores
---@param x moonreel.Operand
---@param y? moonreel.Operand
---@param sharing? moonreel.Sharing Default "equal".
---@param x_stand_in? number
---@param y_stand_in? number
---@return moonreel.Scores result
function origin.trace(result, x, y, sharing, x_stand_in, y_stand_in)
  if not (rank.origin(x) or rank.origin(y)) then return result end
  local stand_ins = x_stand_in and { x_stand_in, y_stand_in }
  return rank.set_origin(result, { x, y, sharing = sharing, stand_ins = stand_ins })
end

return origin
