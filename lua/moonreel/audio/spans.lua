-- Features of spans of files' sound, such as shots.
local base = require("moonreel.native.base")
local native = require("moonreel.native.audio")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---@class moonreel.SoundSpans
---@field path string
---@field spans number[][] Each is a start and a stop, in seconds.

---Gives rows, the span of each, counted over all the files, and why some files could not be heard.
---A span with nothing to hear has no row.
---@alias moonreel.SoundListener
---| fun(sounds: moonreel.SoundSpans[]): moonreel.Matrix, moonreel.Matrix, table<integer, string>

---Makes a listener. With `windows` 0, each span has one row that sums up its windows.
---@param windows integer Otherwise, the most windows of a span to keep.
---@return moonreel.SoundListener
return function(windows)
  return function(sounds)
    local spans = tables.map(sounds, function(sound)
      return base.matrix(sound.spans, "f64")
    end)
    local rows, owners, problems = native.listen(tables.pluck(sounds, "path"), spans, windows)
    local heard = store.select(owners)
    return rows:take(heard), owners:take(heard), problems
  end
end
