-- Completes the last word in the search box.
local concept_scores = require("moonreel.search.concept_scores")
local language = require("moonreel.session.language")
local options = require("moonreel.util.options")
local speech = require("moonreel.text.speech")
local tables = require("moonreel.util.tables")

local MOST, MOST_OF_A_KIND, LONGEST_WORD = 12, 8, 200

---Names that start with the prefix, then those with a later word that does.
---@param names string[]
---@param prefix string In lower case.
---@return string[]
local function matching(names, prefix)
  local starting, holding = {}, {}
  for _, name in ipairs(names) do
    local words = name:gsub("(%l)(%u)", "%1 %2"):gsub("%p", " "):lower()
    if name:lower():sub(1, #prefix) == prefix then
      starting[#starting + 1] = name
    elseif words:find(" " .. prefix, 1, true) then
      holding[#holding + 1] = name
    end
  end
  return table.move(tables.extend(starting, holding), 1, MOST_OF_A_KIND, 1, {})
end

local SOURCES = {
  {
    kind = "concept",
    field = "concept",
    find = function(s, prefix)
      return matching(concept_scores.names(s.collection), prefix)
    end,
  },
  {
    kind = "tag",
    field = "tag",
    always_named = true,
    find = function(s, prefix)
      return matching(s.now:tag_names(), prefix)
    end,
  },
  {
    kind = "word",
    field = "said",
    find = function(s, prefix)
      if not next(speech.indexes(s.collection)) then return {} end
      return tables.pluck(s.collection:text_index():complete(prefix, MOST_OF_A_KIND), "word")
    end,
  },
}

---@param s moonreel.Session
---@param typed string
---@return {text: string, kind: string}[]
return function(s, typed)
  options.value("suggest", "the text", typed, { "string", required = true })
  local last = typed:sub(-LONGEST_WORD):match("%S*$")
  local operators, word = last:match("^([-(%d.*]*[-(*])(.*)")
  operators, word = operators or "", word or last
  local field, prefix = word:match('^(%a+):"?(.*)')
  local found, offered = {}, {}
  for _, source in ipairs(word ~= "" and SOURCES or {}) do
    local wanted = not field or field == source.field
    for _, name in ipairs(wanted and source.find(s, (prefix or word):lower()) or {}) do
      -- A bare name of several words would be taken apart by a weight or a negation.
      local named = field or source.always_named or name:find("[%s():]")
      local text = operators .. (named and language.term(source.field, name) or name)
      if not offered[text] and #found < MOST then
        found[#found + 1], offered[text] = { text = text, kind = source.kind }, true
      end
    end
  end
  return found
end
