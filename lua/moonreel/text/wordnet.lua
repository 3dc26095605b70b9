-- The installed WordNet 3. Its files are sorted, so a lookup is a binary search and nothing loads.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local native = require("moonreel.native.text")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local wordnet = {}

local PARTS_OF_SPEECH = { "noun", "verb", "adj" }

-- WordNet's rules of detachment: an ending, and what replaces it.
local ENDINGS = {
  noun = "s= ses=s xes=x zes=z ches=ch shes=sh men=man ies=y",
  verb = "s= ies=y es=e es= ed=e ed= ing=e ing=",
  adj = "er= est= er=e est=e",
}

---@return string
local function folder()
  return os.getenv("WNSEARCHDIR") or "/usr/share/wordnet"
end

---Whether WordNet is in the folder that WNSEARCHDIR names, or where Debian puts it.
---@return boolean
function wordnet.is_installed()
  return files.kind(folder() .. "/index.noun") == "file"
end

local opened = {}

---@param name string
---@return file*
local function open(name)
  local path = folder() .. "/" .. name
  opened[path] = opened[path] or io.open(path, "rb")
  if not opened[path] then
    errors.fail("%s is missing; install wordnet-base, or set WNSEARCHDIR to WordNet's folder", path)
  end
  return opened[path]
end

---@param line string
---@return string[]
local function fields_of(line)
  local fields = {}
  for field in line:gmatch("%S+") do
    fields[#fields + 1] = field
  end
  return fields
end

---The first line that starts at or after `offset`.
---@param file file*
---@param offset integer
---@return string?
local function line_from(file, offset)
  file:seek("set", math.max(offset - 1, 0))
  if offset > 0 then local _ = file:read("l") end
  return file:read("l")
end

---The fields of the line whose first field is `key`.
---@param name string
---@param key string
---@return string[]?
local function find(name, key)
  local file, start = open(name), key .. " "
  local low, high = 0, file:seek("end")
  while low < high do
    local middle = (low + high) // 2
    local line = line_from(file, middle)
    if line and line < start then
      low = middle + 1
    else
      high = middle
    end
  end
  local line = key ~= "" and line_from(file, low)
  return line and line:sub(1, #start) == start and fields_of(line) or nil
end

---The word itself, then what it may be an inflection of.
---@param word string
---@param part string
---@return string[]
local function base_forms(word, part)
  local forms = find(part .. ".exc", word)
  if forms then return forms end
  forms = { word }
  for ending, replacement in ENDINGS[part]:gmatch("(%a+)=(%a*)") do
    if #word > #ending + 1 and word:sub(-#ending) == ending and not word:find("ss$") then
      forms[#forms + 1] = word:sub(1, -#ending - 1) .. replacement
    end
  end
  return forms
end

---In a name of several words, the first or the last may be inflected.
---@param words string[]
---@param part string
---@return string[]
local function candidates(words, part)
  local forms = {}
  for _, separator in ipairs(#words > 1 and { "_", "-", "" } or { "" }) do
    tables.extend(forms, base_forms(table.concat(words, separator), part))
  end
  for _, first in ipairs(#words > 1 and base_forms(words[1], part) or {}) do
    forms[#forms + 1] = first .. "_" .. table.concat(words, "_", 2)
  end
  return forms
end

---Where the meanings of a lemma are in the data file, the commonest first.
---@param lemma string
---@param part string
---@return integer[]
local function offsets_of(lemma, part)
  local entry = find("index." .. part, lemma) or {}
  local first = #entry - (math.tointeger(entry[3]) or 0) + 1
  return tables.map(table.move(entry, first, #entry, 1, {}), math.tointeger)
end

---One meaning of a word.
---@class moonreel.Sense
---@field lemma string The dictionary form, with spaces between words.
---@field part "noun"|"verb"|"adj"
---@field offset integer With `part`, it identifies the set of synonyms.
---@field rank integer 1 for the lemma's commonest meaning.

---The meanings of a word, or of a name of several words, in any inflection.
---@param name string
---@return moonreel.Sense[]
function wordnet.senses(name)
  local words =
    native.words(options.value("senses", "the name", name, { "string", required = true }))
  local senses = {}
  for _, part in ipairs(#words > 0 and PARTS_OF_SPEECH or {}) do
    local seen = {}
    for _, form in ipairs(candidates(words, part)) do
      for rank, offset in ipairs(seen[form] and {} or offsets_of(form, part)) do
        local lemma = form:gsub("_", " ")
        senses[#senses + 1] = { lemma = lemma, part = part, offset = offset, rank = rank }
      end
      seen[form] = true
    end
  end
  return senses
end

---@param sense moonreel.Sense
---@return string[]
local function entry_of(sense)
  return fields_of(line_from(open("data." .. sense.part), sense.offset) or "")
end

---@param sense moonreel.Sense
---@return string[]
local function members(sense)
  local entry, lemmas = entry_of(sense), {}
  for index = 1, tonumber(entry[4] or "0", 16) do
    lemmas[index] = entry[3 + 2 * index]:lower():gsub("%(%a+%)$", "")
  end
  return lemmas
end

---The number of the broad category that a meaning is filed under, such as 5 for animals.
---@param sense moonreel.Sense
---@return integer?
function wordnet.lexicographer_file(sense)
  options.expect("lexicographer_file", "the sense", sense, "table")
  options.expect("lexicographer_file", "its part", sense.part, "string")
  options.expect("lexicographer_file", "its offset", sense.offset, "integer")
  return tonumber(entry_of(sense)[2] or "", 10)
end

local LARGEST_PRODUCT_OF_RANKS = 4

---Whether a meaning is among the commonest of both words that have it.
---@param sense moonreel.Sense
---@param synonym string
---@return boolean
local function is_common(sense, synonym)
  local rank = tables.invert(offsets_of(synonym, sense.part))[sense.offset] or math.huge
  return sense.rank * rank <= LARGEST_PRODUCT_OF_RANKS
end

---The words that share a meaning with `name`, its own dictionary forms among them. With `common`,
---rare meanings are left out: a dog is then no sausage.
---@param name string
---@param opts? {common?: boolean}
---@return string[]
function wordnet.synonyms(name, opts)
  local common = options.check("synonyms", opts, { common = { "boolean" } }).common
  local synonyms, seen = {}, {}
  for _, sense in ipairs(wordnet.senses(name)) do
    local too_rare = common and sense.rank > LARGEST_PRODUCT_OF_RANKS
    for _, lemma in ipairs(too_rare and {} or members(sense)) do
      if not seen[lemma] and (not common or is_common(sense, lemma)) then
        synonyms[#synonyms + 1], seen[lemma] = lemma:gsub("_", " "), true
      end
    end
  end
  return synonyms
end

return wordnet
