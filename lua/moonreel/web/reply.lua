-- Responses, each with the headers that keep a browser from trusting more than it should.
local errors = require("moonreel.util.errors")
local json = require("dkjson")
local tables = require("moonreel.util.tables")

local reply = {}

local ALWAYS = {
  ["Content-Security-Policy"] = "default-src 'none'; script-src 'self'; style-src 'self'; "
    .. "img-src 'self' data:; media-src 'self'; connect-src 'self'; base-uri 'none'; "
    .. "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ["Cross-Origin-Resource-Policy"] = "same-origin",
  ["Referrer-Policy"] = "same-origin", -- the address holds the token
  ["X-Content-Type-Options"] = "nosniff",
  ["Cache-Control"] = "no-store",
}

---@param media_type string
---@param body string|fun(): string?
---@param headers? table<string, string?>
---@return moonreel.Response
function reply.with(media_type, body, headers)
  return { headers = tables.merge(ALWAYS, { ["Content-Type"] = media_type }, headers), body = body }
end

---@param value any
---@return moonreel.Response
function reply.json(value)
  return reply.with("application/json", json.encode(value) --[[@as string]])
end

---@param status integer
---@param why string
---@param headers? table<string, string?>
---@return moonreel.Response
function reply.refusal(status, why, headers)
  return tables.merge(reply.with("text/plain; charset=utf-8", why, headers), { status = status })
end

---The route's response, or its error as one.
---@param route fun(...): moonreel.Response
---@param ... any
---@return moonreel.Response
function reply.attempt(route, ...)
  local succeeded, result = errors.try(route, ...)
  return succeeded and result or reply.refusal(400, tostring(result))
end

return reply
