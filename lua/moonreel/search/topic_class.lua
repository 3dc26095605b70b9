-- The class of a topic, from its English text.
local languages = require("moonreel.text.languages")
local native = require("moonreel.native.text")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local wordnet = require("moonreel.text.wordnet")

local STOP_WORDS = tables.invert(languages.stop_words("en"))
local NO_SUBJECT = tables.invert { "one", "two", "three", "more", "view", "shot", "shots" }
local MOST_WORDS = 100

-- By the numbers of WordNet's lexicographer files, which lexnames(5WN) lists.
local CLASS_OF_FILE = {
  [4] = "event", -- act
  [5] = "object", -- animal
  [6] = "object", -- artifact
  [11] = "event",
  [13] = "object", -- food
  [15] = "scene", -- location
  [17] = "scene", -- natural object
  [18] = "people", -- person
  [19] = "scene", -- phenomenon
  [28] = "scene", -- time
}
local CLASS_OF_WORD = { people = "people", person = "people", crowd = "people" }
for word in ("building forest indoors kitchen office outdoors road room sky street"):gmatch("%S+") do
  CLASS_OF_WORD[word] = "scene"
end

---@param word string
---@return string?
local function class_of_word(word)
  local senses = wordnet.is_installed() and wordnet.senses(word) or {}
  local noun = senses[1] and senses[1].part == "noun" and senses[1] or nil
  for _, sense in ipairs(senses) do
    if CLASS_OF_WORD[sense.lemma] then return CLASS_OF_WORD[sense.lemma] end
    if sense.part == "verb" and word:find("ing$") and sense.lemma ~= word then return "event" end
  end
  return CLASS_OF_WORD[word] or noun and CLASS_OF_FILE[wordnet.lexicographer_file(noun)]
end

---"name" if two capitalised words follow each other; otherwise "people", "event", "object" or
---"scene", by the first word that is one of those; otherwise "other".
---@param topic {text: string}
---@return string
return function(topic)
  options.expect("topic_class", "the topic", topic, "table")
  options.expect("topic_class", "its text", topic.text, "string")
  if topic.text:find("%u%l+ %u%l") then return "name" end
  for _, word in ipairs(table.move(native.words(topic.text), 1, MOST_WORDS, 1, {})) do
    local class = not (STOP_WORDS[word] or NO_SUBJECT[word]) and class_of_word(word)
    if class then return class end
  end
  return "other"
end
