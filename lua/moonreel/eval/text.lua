-- What runs, qrels and topics share as text.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local options = require("moonreel.util.options")

local text = {}

local MAX_BYTES = 2 << 30

---The bytes of a plain or gzipped file, or of standard input for "-". Ids are bytes, as in
---trec_eval, so only UTF-16 is converted.
---@param where string
---@param path string
---@param limit? integer
---@return string
function text.read(where, path, limit)
  options.expect(where, "the path", path, "path")
  local bytes = base.read_file(path == "-" and "/dev/stdin" or path, limit or MAX_BYTES)
  return bytes:find("^[\xFE\xFF][\xFE\xFF]")
      and not text.is_xml(bytes)
      and files.decode(bytes, path)
    or bytes
end

---@param bytes string
---@return boolean
function text.is_xml(bytes)
  return bytes:find("^[%s\0\xEF\xBB\xBF\xFE\xFF]*<") ~= nil
end

---An id that a line of a run or of qrels can hold.
---@param what string
---@param id string
---@return string
function text.field(what, id)
  if id:find("^[^\0- ]+$") and not (what == "topic" and id:find("^#")) then return id end
  error(("the %s id '%s' cannot be written: it must be one word"):format(what, id), 0)
end

---Topic ids are strings, but Lua tables are often keyed by their numbers.
---@param id any
---@return string
function text.topic_id(id)
  if type(id) == "string" or math.type(id) == "integer" then return tostring(id) end
  error("a topic id must be a string or an integer, got " .. tostring(id), 0)
end

return text
