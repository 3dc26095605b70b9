-- `moonreel serve` as a process of its own, and requests to it through curl.
local json = require("dkjson")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local served = {}
local Server = {}
Server.__index = Server

local LIFETIME_SECONDS = 600

-- curl's words for a request to an address.
function served.curl(url, words)
  local curl = { "curl", "-qsi", "--noproxy", "*", "--max-time", "60", "--path-as-is", "-HExpect:" }
  return tables.extend(tables.extend(curl, words or {}), { url })
end

-- The status, the body, and the headers by their names in lower case.
function served.parse(output)
  local head, body = output:match("^(.-\r\n)\r\n(.*)$")
  local headers = {}
  for name, value in assert(head, "there was no answer"):gmatch("\n([^:]+): ([^\r]*)") do
    headers[name:lower()] = value
  end
  return tonumber(head:match("%d%d%d")), body, headers
end

function served.request(url, words)
  return served.parse((support.execute(served.curl(url, words))))
end

-- Starts a program without waiting for it.
function served.spawn(words, prefix)
  local command = table.concat(tables.map(words, support.quote), " ")
  return assert(io.popen((prefix or "LD_PRELOAD= ") .. command))
end

function Server:request(route, ...)
  return served.request(self.url .. route, { ... })
end

-- The answer to a call on the session, decoded if it succeeded; then the status.
function Server:call(name, given)
  local status, body = self:request("api/" .. name, "--data-binary", json.encode(given or {}))
  return status == 200 and json.decode(body, 1, nil, nil, nil) or body, status
end

-- Sends a signal, and returns the exit status.
function Server:stop(signal)
  if not self.pid then return end
  support.execute { "sh", "-c", ("kill -%s %s"):format(signal or "INT", self.pid) }
  self.pid = nil
  return select(3, self.output:close())
end

function Server:__close()
  self:stop()
end

function served.start(...)
  local log = support.path("log")
  local words =
    { "timeout", "--foreground", LIFETIME_SECONDS, "sh", "-c", 'echo $$; exec "$@"', "sh" }
  tables.extend(words, { support.root .. "/scripts/moonreel", "serve", "--no-open", ... })
  local output = served.spawn(words, ("exec 2>%s </dev/null "):format(support.quote(log)))
  local pid, url = output:read("l", "l")
  if not url then error(support.read(log), 2) end
  return setmetatable({ output = output, pid = pid, url = url, log = log }, Server)
end

return served
