-- Parses the search box. From the loosest to the tightest:
--   either := both (OR both)*      both := mix (AND mix)*      mix := part+
--   part   := (NOT | -) part  |  NUMBER* part  |  ( either )  |  FIELD:VALUE  |  words
local errors = require("moonreel.util.errors")
local tables = require("moonreel.util.tables")

---`kind` is `words`, a field, `not`, `weight`, `mix`, `AND` or `OR`. The last five hold other nodes.
---@class moonreel.QueryNode
---@field kind string
---@field text? string
---@field weight? number
---@field [integer] moonreel.QueryNode

local language = {}

language.FIELDS = { "concept", "like", "said", "tag" }

local LONGEST, MOST_PARTS, HEAVIEST = 4000, 32, 1e6
local IS_FIELD = tables.invert(language.FIELDS)
local OPERATORS = { AND = "AND", OR = "OR", NOT = "not" }

---A phrase in double quotes, of which the last may be missing, or a word.
---@param text string
---@param at integer
---@return string
local function word_at(text, at)
  return text:match('^"[^"]*"?', at) or text:match('^[^%s()"]*', at)
end

---@param text string
---@param at integer
---@return moonreel.QueryNode token
---@return integer length
local function token_at(text, at)
  local first, weight = text:sub(at, at), text:match("^([%d.]+%s*%*)%s*[^%s]", at)
  if first == "(" or first == ")" then return { kind = first }, 1 end
  if text:find("^%-[^%s%d)-]", at) or text:find("^%-[%d.]+%*", at) then
    return { kind = "not" }, 1
  end
  if weight then
    local number = tonumber(weight:sub(1, -2))
    if not number or number < 1 / HEAVIEST or number > HEAVIEST then
      errors.fail("search: '%s' is no weight; write a positive number, as in 2*street", weight)
    end
    return { kind = "weight", weight = number }, #weight
  end
  local field = text:match("^(%a+):[^%s()]", at)
  if IS_FIELD[field] then
    local value = word_at(text, at + #field + 1)
    return { kind = field, text = field == "said" and value or value:gsub('"', "") },
      #field + 1 + #value
  elseif field and errors.nearest(field, language.FIELDS) then
    errors.fail("search: %s", errors.describe_unknown("field", field, language.FIELDS))
  end
  local word = word_at(text, at)
  return { kind = OPERATORS[word] or "words", text = word }, #word
end

---Words in a row become one token, since a strategy reads them better together. A weight or a
---negation takes only the first.
---@param text string
---@return moonreel.QueryNode[]
local function tokenise(text)
  local tokens, at, parts = {}, text:find("%S"), 0
  while at do
    local token, length = token_at(text, at)
    local last, before = tokens[#tokens] or {}, tokens[#tokens - 1] or {}
    local taken = before.kind == "not" or before.kind == "weight"
    if token.kind == "words" and last.kind == "words" and not taken then
      last.text = last.text .. " " .. token.text
    else
      tokens[#tokens + 1] = token
      parts = parts + ((token.kind == "words" or IS_FIELD[token.kind]) and 1 or 0)
    end
    at = text:find("%S", at + length)
  end
  if parts > MOST_PARTS or #tokens > 8 * MOST_PARTS then
    errors.fail("search: the query has more than %d parts", MOST_PARTS)
  end
  return tokens
end

local ENDS_A_MIX = { AND = true, OR = true, [")"] = true }

---@param tokens moonreel.QueryNode[]
---@return moonreel.QueryNode
local function parse(tokens)
  local at = 1
  local either ---@type fun(): moonreel.QueryNode
  local function accept(kind)
    local found = tokens[at] and tokens[at].kind == kind
    at = found and at + 1 or at
    return found
  end
  local function part()
    local token = tokens[at]
    if not token or ENDS_A_MIX[token.kind] then
      local place = token and ("before '%s'"):format(token.kind) or "at the end"
      errors.fail("search: something to search for is missing %s", place)
    end
    at = at + 1
    if token.kind == "not" or token.kind == "weight" then token[1] = part() end
    if token.kind ~= "(" then return token end
    local inner = either()
    if not accept(")") then errors.fail("search: a '(' is not closed") end
    return inner
  end
  local function mix()
    local node = { kind = "mix", part() }
    while tokens[at] and not ENDS_A_MIX[tokens[at].kind] do
      node[#node + 1] = part()
    end
    return #node > 1 and node or node[1]
  end
  local function joined(kind, operand)
    return function()
      local node = { kind = kind, operand() }
      while accept(kind) do
        node[#node + 1] = operand()
      end
      return #node > 1 and node or node[1]
    end
  end
  either = joined("OR", joined("AND", mix))
  local root = either()
  if tokens[at] then errors.fail("search: a ')' has no '(' before it") end
  return root
end

---The tree of a query, or nil for a blank one.
---@param text string
---@return moonreel.QueryNode?
function language.parse(text)
  if #text > LONGEST then errors.fail("search: the text is longer than %d bytes", LONGEST) end
  if not utf8.len(text) then errors.fail("search: the text is not UTF-8") end
  local tokens = tokenise(text)
  return tokens[1] and parse(tokens)
end

---The tags that a query names.
---@param text string
---@return string[]
function language.tags(text)
  local nodes, tags = { language.parse(text) }, {}
  for _, node in ipairs(nodes) do
    tags[#tags + 1] = node.kind == "tag" and node.text or nil
    tables.extend(nodes, node)
  end
  return tags
end

---How to write a field's value in the search box.
---@param field string
---@param value string
---@return string
function language.term(field, value)
  return (value:find("[%s()]") and '%s:"%s"' or "%s:%s"):format(field, value)
end

return language
