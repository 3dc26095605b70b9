-- Every request passes here first, on its connection's thread and in a Lua state of its own. The
-- page and the media are answered at once; only calls on the session go on to its owner.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local footage = require("moonreel.web.footage")
local reply = require("moonreel.web.reply")

local PAGE = files.parent(select(2, ...) --[[@as string]]) .. "/page/"
local LARGEST_PAGE_FILE = 1 << 20
local PAGE_TYPES = {
  html = "text/html; charset=utf-8",
  css = "text/css; charset=utf-8",
  js = "text/javascript; charset=utf-8",
  svg = "image/svg+xml",
}

-- Any port will do, since a tunnel may change it. It is the name that DNS rebinding cannot supply.
local LOOPBACK = { ["127.0.0.1"] = true, localhost = true, ["[::1]"] = true }

---Takes the same time wherever the two differ.
---@param given string
---@param token string
---@return boolean
local function is_token(given, token)
  local difference = #given ~ #token
  for index = 1, #token do
    difference = difference | ((given:byte(index) or 0) ~ token:byte(index))
  end
  return difference == 0
end

---@param headers table<string, string>
---@return string? objection
local function check_sender(headers)
  local host = headers.host or ""
  if not LOOPBACK[host:lower():gsub(":%d+$", "")] then
    return "this server answers only as 127.0.0.1 or localhost"
  elseif headers.origin and headers.origin ~= "http://" .. host then
    return "this server answers only its own page"
  end
end

---@param name string
---@return moonreel.Response
local function page_file(name)
  local media_type = PAGE_TYPES[name:match("^[%l_]+%.(%l+)$")]
  if not media_type or not files.kind(PAGE .. name) then return reply.refusal(404, "not found") end
  return reply.with(media_type, base.read_file(PAGE .. name, LARGEST_PAGE_FILE))
end

---@param token string
---@param root string The collection.
---@return fun(request: moonreel.Request): moonreel.Response?
return function(token, root)
  local c
  return function(request)
    local objection = check_sender(request.headers)
    if objection then return reply.refusal(403, objection) end
    local given, name = request.path:match("^/([^/]*)/(.*)$")
    if not is_token(given or "", token) then
      return reply.refusal(
        403,
        "open the whole address that moonreel printed; each start has its own"
      )
    end
    local allowed = name:find("^api/") and "POST" or "GET"
    if request.method ~= allowed and not (request.method == "HEAD" and allowed == "GET") then
      return reply.refusal(405, "this takes " .. allowed, { Allow = allowed })
    end
    if allowed == "POST" then return nil end
    if not footage[name] then return page_file(name == "" and "index.html" or name) end
    c = c or require("moonreel.collection").open(root)
    return reply.attempt(footage[name], c, request)
  end
end
