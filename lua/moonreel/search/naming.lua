-- Which concepts a text names, in any inflection or by a WordNet synonym.
local languages = require("moonreel.text.languages")
local native = require("moonreel.native.text")
local tables = require("moonreel.util.tables")
local wordnet = require("moonreel.text.wordnet")

local LONGEST_NAME, MOST_WORDS = 3, 100
local SINGULAR = { people = "person" } -- the one common plural that WordNet does not list
local STOP_WORDS = tables.invert(languages.stop_words("en"))

---@param words string[]
---@return string
local function key_of(words)
  local stems = tables.map(words, function(word)
    return native.stem(SINGULAR[word] or word, "en")
  end)
  return table.concat(stems, " ")
end

local synonym_keys = setmetatable({}, { __mode = "v" })

---@param phrase string
---@return string[]
local function keys_of_synonyms(phrase)
  local keys = synonym_keys[phrase]
    or tables.map(wordnet.synonyms(phrase, { common = true }), function(synonym)
      return key_of((native.words(synonym)))
    end)
  synonym_keys[phrase] = keys
  return keys
end

---@param text string
---@return table<string, string> said From stems to the words of the text that stand for them.
local function vocabulary(text)
  local words, said, synonyms = native.words(text), {}, {}
  local has_wordnet = wordnet.is_installed()
  for first = 1, #words do
    for last = first, math.min(first + LONGEST_NAME - 1, #words) do
      local some = table.move(words, first, last, 1, {})
      local phrase = table.concat(some, " ")
      said[key_of(some)] = phrase
      local has_content = not (STOP_WORDS[words[first]] or STOP_WORDS[words[last]])
      if has_content then said[key_of { table.concat(some) }] = phrase end
      if has_content and has_wordnet and first <= MOST_WORDS then
        for _, key in ipairs(keys_of_synonyms(phrase)) do
          synonyms[key] = synonyms[key] or phrase
        end
      end
    end
  end
  return tables.merge(synonyms, said)
end

local parsed = {}

---"Boat/Ship" and "Boat_Or_Ship" have two readings; "HorseRiding" has one of two words.
---@param name string
---@return {whole: string, joined: string, words: string[]}[]
local function readings(name)
  if not parsed[name] then
    local spaced = name:gsub("(%l)(%u)", "%1 %2"):gsub("[_ -][Oo]r[_ -]", "/")
    parsed[name] = {}
    for reading in spaced:gmatch("[^/]+") do
      local words, content = native.words(reading), {}
      for _, word in ipairs(words) do
        content[#content + 1] = not STOP_WORDS[word] and key_of { word } or nil
      end
      local whole, joined = key_of(words), key_of { table.concat(words) }
      table.insert(parsed[name], { whole = whole, joined = joined, words = content })
    end
  end
  return parsed[name]
end

---@class moonreel.Naming
---@field coverage number The share of the name's words that the text has.
---@field words string Those of the text that name it.

---@param text string
---@param names string[]
---@return table<string, moonreel.Naming> By name, for those that the text touches.
return function(text, names)
  local said, found = vocabulary(text), {}
  for _, name in ipairs(next(said) and names or {}) do
    for _, reading in ipairs(readings(name)) do
      local whole, parts = said[reading.whole] or said[reading.joined], {}
      for _, word in ipairs(reading.words) do
        parts[#parts + 1] = said[word]
      end
      local coverage = whole and 1 or #parts / math.max(#reading.words, 1)
      if coverage > (found[name] and found[name].coverage or 0) then
        found[name] = { coverage = coverage, words = whole or table.concat(parts, " ") }
      end
    end
  end
  return found
end
