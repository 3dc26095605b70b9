---@meta moonreel.native.http

---@class moonreel.Request
---@field method string
---@field path string
---@field headers table<string, string> Names are in lower case.
---@field query table<string, string>
---@field body string Empty while the request is screened.

---@class moonreel.Response
---@field status? integer
---@field headers? table<string, string>
---@field body string|fun(): string? Only a worker may give a function, which returns piece after piece.
---@field length? integer Of all the pieces, if it is known.

---@class moonreel.Listener
local Listener = {}

---@return integer
function Listener:port() end

---Answers one request that the workers passed on, if it comes within `seconds` (at most 1).
---@param handler fun(request: moonreel.Request): moonreel.Response
---@param seconds number
---@return boolean answered
function Listener:answer(handler, seconds) end

function Listener:close() end

local http = {}

---Listens on the loopback address. Every request is first screened on its connection's thread, in a
---worker Lua state, by the function `require(module)(...)`: it returns a response, or nil to pass
---the request on to `answer`.
---@param port integer 0 for any that is free.
---@param path string The workers' `package.path`.
---@param cpath string
---@param module string
---@param ... string
---@return moonreel.Listener
function http.listen(port, path, cpath, module, ...) end

return http
