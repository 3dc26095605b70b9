-- Serves one session to a browser.
local api = require("moonreel.web.api")
local editor = require("moonreel.repl.editor")
local files = require("moonreel.util.files")
local http = require("moonreel.native.http")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")

local TOKEN_BYTES, WAIT_SECONDS = 16, 0.05

---A session that is open to a browser.
---@class moonreel.Server
---@field url string The address, with its token.
---@field package listener moonreel.Listener
---@field package handler function
---@field package launcher? string
local Server = {}
Server.__index = Server

function Server:__tostring()
  return "Server " .. self.url
end

---Answers the page's next call on the session, if it comes within `seconds` (at most 1).
---@param seconds? number Default 0.
---@return boolean answered
function Server:step(seconds)
  return self.listener:answer(self.handler, seconds or 0)
end

---Answers the page until Ctrl-C.
function Server:wait()
  while true do
    self:step(WAIT_SECONDS)
  end
end

---Stops serving. The session stays usable.
function Server:close()
  self.listener:close()
  editor.background[self] = nil
  if self.launcher then os.remove(self.launcher) end
  self.launcher = nil
end
Server.__close = Server.close

function Server:__gc()
  if self.launcher then os.remove(self.launcher) end
end

---@return string
local function new_token()
  local source <close> = files.must("/dev/urandom", io.open("/dev/urandom", "rb"))
  return ("%02x"):rep(TOKEN_BYTES):format(source:read(TOKEN_BYTES):byte(1, -1))
end

---Other users can read a command line, so the browser gets a private file that leads to the token.
---@param url string
---@return string launcher
local function open_on_desktop(url)
  local private = os.tmpname()
  local file <close> = files.must(private, io.open(private, "w"))
  file:write(('<!doctype html><meta http-equiv="refresh" content="0;url=%s">'):format(url))
  file:flush()
  local launcher = private .. ".html"
  files.must(launcher, os.rename(private, launcher))
  os.execute(("setsid xdg-open '%s' >/dev/null 2>&1 &"):format(launcher))
  return launcher
end

---@class moonreel.BrowseOptions
---@field port? integer Default: any that is free.
---@field open? boolean Starts the desktop's browser (default: if there is a display).
---@field wait? boolean Serves until Ctrl-C (default: except at the prompt, which serves while it waits).

local OPTIONS = {
  port = { "integer", default = 0, min = 0, max = 65535 },
  open = { "boolean" },
  wait = { "boolean" },
}

---@param s moonreel.Session
---@param opts? moonreel.BrowseOptions
---@return moonreel.Server
return function(s, opts)
  local checked, token = options.check("browse", opts, OPTIONS), new_token()
  s:prepare()
  local root = s.collection.storage.root
  local listener =
    http.listen(checked.port, package.path, package.cpath, "moonreel.web.gate", token, root)
  local url = ("http://127.0.0.1:%d/%s/"):format(listener:port(), token)
  local server = setmetatable({ listener = listener, handler = api(s), url = url }, Server)
  local has_display = (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY") or "") ~= ""
  if checked.open or checked.open == nil and has_display then
    server.launcher = open_on_desktop(url)
  end
  if checked.wait or checked.wait == nil and not editor.prompting then
    local _ <close> = server
    log.note("Serving %s\nCtrl-C stops.", url)
    server:wait()
  end
  if editor.prompting then editor.background[server] = server.step end
  return server
end
