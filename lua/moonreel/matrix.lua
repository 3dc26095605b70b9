-- mr.matrix: making, loading and saving matrices.
local base = require("moonreel.native.base")
local npy = require("moonreel.util.npy")

return {
  new = base.matrix,
  filled = base.filled,
  sequence = base.sequence,
  from_bytes = base.from_bytes,
  stack = base.stack,
  beside = base.beside,
  load = npy.load,
  save = npy.save,
}
