-- Reads lines: with editing, history and completion at a terminal, and plainly from a pipe.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")

---@class moonreel.Editor
---@field read fun(prompt: string): string? Nil at the end of input.
---@field remember fun(entry: string)

local editor = {}

local HISTORY_LENGTH, BACKGROUND_SECONDS = 1000, 0.01

---Whether a prompt is running at a terminal.
editor.prompting = false

---Work for while the prompt waits: each function gets its key and the seconds that it may wait.
---@type table<any, fun(key: any, seconds: number): any>
editor.background = {}

local function work_in_background()
  for key, step in pairs(editor.background) do
    step(key, BACKGROUND_SECONDS)
  end
end

---Where the history is kept, by the XDG convention.
---@return string?
function editor.history_path()
  local state, home = os.getenv("XDG_STATE_HOME"), os.getenv("HOME")
  state = state ~= "" and state or home and home .. "/.local/state"
  return state and state .. "/moonreel/history"
end

---The latest entries. The file has one a line, with "\r" for the line breaks within it.
---@param path string
---@return string[]
local function load_history(path)
  files.make_folder(files.parent(path))
  local file <close> = files.must(path, io.open(path, "a+"))
  local lines = {}
  for line in file:lines() do
    lines[#lines + 1] = line
  end
  local kept = table.move(lines, math.max(1, #lines - HISTORY_LENGTH + 1), #lines, 1, {})
  if #lines > 2 * HISTORY_LENGTH then files.write(path, table.concat(kept, "\n") .. "\n") end
  return kept
end

---@param history string|false|nil
---@param complete fun(line: string, from: integer, to: integer): string[]
---@return moonreel.Editor
local function for_terminal(history, complete)
  local terminal, previous = require("moonreel.native.terminal"), nil
  if history then
    local loaded, entries = errors.try(load_history, history)
    if not loaded then log.warn("the history will not be saved: %s", entries) end
    for _, entry in ipairs(loaded and entries or {}) do
      previous = entry:gsub("\r", "\n")
      terminal.add_history(previous)
    end
  end
  return {
    read = function(prompt)
      return terminal.read_line(prompt, complete, next(editor.background) and work_in_background)
    end,
    remember = function(entry)
      if entry == previous then return end
      previous = entry
      terminal.add_history(entry)
      local file <close> = history and io.open(history, "a") or nil
      if file then file:write(entry:gsub("\n", "\r"), "\n") end
    end,
  }
end

---@return boolean
function editor.is_interactive()
  return base.is_terminal(io.stdin) and base.is_terminal(io.stdout)
end

---@param history string|false|nil The history file, if any.
---@param complete fun(line: string, from: integer, to: integer): string[]
---@return moonreel.Editor
function editor.open(history, complete)
  if editor.is_interactive() then return for_terminal(history, complete) end
  return {
    read = function()
      return io.stdin:read("l")
    end,
    remember = function() end,
  }
end

return editor
