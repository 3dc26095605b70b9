-- A program in a real terminal: a tmux server of its own, which stops when the value is closed.
local base = require("moonreel.native.base")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local Terminal = {}
Terminal.__index = Terminal

local PATIENCE_SECONDS = 30

function Terminal:tmux(...)
  local output, problem, status =
    support.execute(tables.extend({ "tmux", "-u", "-f", "/dev/null", "-S", self.socket }, { ... }))
  assert(status == 0, problem)
  return output
end

function Terminal:__close()
  self:tmux("kill-server")
end

function Terminal:type(text)
  self:tmux("send-keys", "-l", "--", text)
end

-- Keys by tmux's names, such as "Tab" and "C-c".
function Terminal:press(...)
  self:tmux("send-keys", ...)
end

function Terminal:enter(line)
  self:type(line .. "\r")
end

-- Waits until the screen matches a pattern, and returns the match.
function Terminal:expect(pattern)
  local deadline, screen = base.clock() + PATIENCE_SECONDS, ""
  while base.clock() < deadline do
    screen = self:tmux("capture-pane", "-p", "-J", "-S", "-"):gsub(" +\n", "\n")
    if screen:find(pattern) then return screen:match(pattern) end
    support.execute { "sleep", "0.02" }
  end
  error(("the screen never matched %q:\n%s"):format(pattern, screen), 2)
end

-- Runs a list of words in `home`, which also keeps the history and temporary files.
return function(home, words)
  local terminal = setmetatable({ socket = support.path("tmux") }, Terminal)
  local command = ("HOME=%s XDG_STATE_HOME= LC_ALL=C.UTF-8 %s; echo status $?; sleep 60"):format(
    support.quote(home),
    table.concat(tables.map(words, support.quote), " ")
  )
  local shell = "trap : INT; " .. command
  terminal:tmux("new-session", "-d", "-x", "110", "-y", "40", "-c", home, "sh", "-c", shell)
  return terminal
end
