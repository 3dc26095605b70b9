-- Notes, warnings and progress, all on standard error.
local base = require("moonreel.native.base")
local format = require("moonreel.util.format")

local log = {}

---@alias moonreel.LogHandler fun(level: "note"|"warning", text: string)

---@type moonreel.LogHandler?
local handler
local line_drawn = false

local function clear_line()
  if line_drawn then io.stderr:write("\r\27[K") end
  line_drawn = false
end

---@param level "note"|"warning"
---@param text string
local function emit(level, text)
  if handler then return handler(level, text) end
  clear_line()
  local safe = text:gsub("[^\n]+", format.printable)
  io.stderr:write(level == "warning" and "warning: " or "", safe, "\n")
end

---Sends notes and warnings to a function and hides progress; nil restores standard error.
---@param new? moonreel.LogHandler
---@return moonreel.LogHandler? previous
function log.redirect(new)
  local previous = handler
  handler = new
  return previous
end

---@param text string A format.
---@param ... any
function log.note(text, ...)
  emit("note", text:format(...))
end

---@param text string A format.
---@param ... any
function log.warn(text, ...)
  emit("warning", text:format(...))
end

---@class moonreel.Progress
---@field package title string
---@field package unit string
---@field package started number
---@field package due number
local Progress = {}
Progress.__index = Progress

---A terminal gets one line that is redrawn; a log file gets a line now and then.
---@return number
local function interval()
  return base.is_terminal(io.stderr) and 0.2 or 5
end

---@param fraction number Of the whole job, from 0 to 1.
---@param count integer Units done, for the rate.
function Progress:update(fraction, count)
  local now = base.clock()
  if handler or now < self.due then return end
  self.due = now + interval()
  local elapsed = now - self.started
  local left = fraction > 0 and format.duration(elapsed * (1 - fraction) / fraction) or "?"
  local text = ("%s: %.0f%%, %s, %.1f/s, %s left"):format(
    self.title,
    100 * fraction,
    format.count(count, self.unit),
    count / elapsed,
    left
  )
  line_drawn = base.is_terminal(io.stderr)
  io.stderr:write(line_drawn and "\r\27[K" .. text or text .. "\n")
end

Progress.__close = clear_line

---Use as `local progress <close> = log.progress("indexing", "shot")`.
---@param title string
---@param unit string
---@return moonreel.Progress
function log.progress(title, unit)
  local now = base.clock()
  local progress = { title = title, unit = unit, started = now, due = now + interval() }
  return setmetatable(progress, Progress)
end

return log
