-- TRECVID's XML keeps everything in attributes, so its readers need only the start tags.
local errors = require("moonreel.util.errors")
local parse_xml = require("moonreel.util.xml")

---A start tag.
---@class moonreel.XmlTag
---@field name string
---@field attributes table<string, string>
---@field path string
---@field line integer
local Tag = {}
Tag.__index = Tag

---Raises a message that starts with the file and the line.
---@param message string A format.
---@param ... any
function Tag:fail(message, ...)
  errors.fail("%s:%d: %s", self.path, self.line, message:format(...))
end

---The part of an attribute that a pattern captures, or an error that shows what is expected.
---@param name string
---@param pattern string
---@param example string
---@return string
function Tag:require(name, pattern, example)
  local value = (self.attributes[name] or ""):match("^%s*" .. pattern .. "%s*$")
  if not value then self:fail('<%s> needs an attribute like %s="%s"', self.name, name, example) end
  return value
end

---Calls `visit` for each start tag.
---@param bytes string
---@param path string
---@param visit fun(tag: moonreel.XmlTag)
return function(bytes, path, visit)
  parse_xml(bytes, path, {
    StartElement = function(parser, name, attributes)
      visit(
        setmetatable(
          { name = name, attributes = attributes, path = path, line = parser:pos() },
          Tag
        )
      )
    end,
  })
end
