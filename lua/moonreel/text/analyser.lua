-- From words to the terms that they are searched by, and from a query to its clauses.
local languages = require("moonreel.text.languages")
local native = require("moonreel.native.text")
local tables = require("moonreel.util.tables")

---What an index keeps of its analyser, so that queries are always read as its texts were.
---@class moonreel.Analysis
---@field language string
---@field stem boolean
---@field stop_words string[]

---@class moonreel.Analyser
---@field package stemmer string
---@field package stop table<string, integer>
local Analyser = {}
Analyser.__index = Analyser

-- Stop words are indexed for phrases, under terms of their own: "willing" must not find "will".
local STOP_MARK = "_"

---@param opts {language?: string, stem?: boolean, stop_words?: string[]}
---@return moonreel.Analysis
function Analyser.settings(opts)
  local language = languages.code(opts.language or languages.DEFAULT)
  local own = opts.stop_words and native.words(table.concat(opts.stop_words, " "))
  return {
    language = language,
    stem = opts.stem ~= false,
    stop_words = own or languages.stop_words(language),
  }
end

---@param settings moonreel.Analysis
---@return moonreel.Analyser
function Analyser.new(settings)
  local stemmer = settings.stem and settings.language or ""
  return setmetatable({ stemmer = stemmer, stop = tables.invert(settings.stop_words) }, Analyser)
end

---@param word string As `native.words` gives it.
---@return boolean
function Analyser:is_stop_word(word)
  return self.stop[word] ~= nil
end

---@param word string As `native.words` gives it.
---@return string
function Analyser:term(word)
  return self.stop[word] and STOP_MARK .. word or native.stem(word, self.stemmer)
end

---One word or phrase of a query.
---@class moonreel.Clause
---@field terms string[]
---@field stop? boolean A stop word on its own.

---Scripts without spaces are indexed by character, and searched by overlapping pairs.
---@param analyser moonreel.Analyser
---@param text string
---@param clauses moonreel.Clause[]
local function add_words(analyser, text, clauses)
  local words, joined = native.words(text)
  for index, word in ipairs(words) do
    if joined[index] then
      clauses[#clauses + 1] = { terms = { analyser:term(words[index - 1]), analyser:term(word) } }
    elseif not joined[index + 1] then
      clauses[#clauses + 1] =
        { terms = { analyser:term(word) }, stop = analyser:is_stop_word(word) }
    end
  end
end

---A pair of double quotes makes a phrase. Nothing else in a query is syntax.
---@param query string
---@return moonreel.Clause[]
function Analyser:clauses(query)
  local clauses = {}
  query = query:gsub("\xE2\x80[\x9C-\x9E]", '"')
  local rest = query:gsub('"([^"]*)"', function(phrase)
    local terms = tables.map(native.words(phrase), function(word)
      return self:term(word)
    end)
    if #terms > 0 then clauses[#clauses + 1] = { terms = terms } end
    return " "
  end)
  add_words(self, rest, clauses)
  return clauses
end

return Analyser
