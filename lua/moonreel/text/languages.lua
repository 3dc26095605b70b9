-- Language codes, and the language of a text that does not state one.
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.text")
local stop_words = require("moonreel.text.stop_words")
local tables = require("moonreel.util.tables")

local languages = {}

languages.DEFAULT = "en"

-- The two-letter code first. All before "bg" have a stemmer in Snowball 2.2.
local SPELLINGS = [[
  ar ara arabic; ca cat catalan; da dan danish; de deu ger german; el ell gre greek; en eng english;
  es spa spanish; eu eus baq basque; fi fin finnish; fr fra fre french; ga gle irish; hi hin hindi;
  hu hun hungarian; hy hye arm armenian; id ind indonesian; it ita italian; lt lit lithuanian;
  ne nep nepali; nl nld dut dutch; no nb nn nor nob nno norwegian; pt por portuguese;
  ro ron rum romanian; ru rus russian; sr srp serbian; sv swe swedish; ta tam tamil; tr tur turkish;
  yi yid yiddish; bg bul bulgarian; bn ben bengali; cs ces cze czech; et est estonian;
  fa fas per persian; he iw heb hebrew; hr hrv croatian; is isl ice icelandic; ja jpn japanese;
  ko kor korean; lv lav latvian; ms msa may malay; pl pol polish; sk slk slo slovak;
  sl slv slovenian; sw swa swahili; th tha thai; uk ukr ukrainian; ur urd urdu; vi vie vietnamese;
  zh zho chi chinese
]]

local CODES = {}
for spellings in SPELLINGS:gmatch("[^;]+") do
  for spelling in spellings:gmatch("%a+") do
    CODES[spelling] = spellings:match("%a+")
  end
end

---The two-letter code of "nl", "dut", "Dutch" or "nl-BE"; nil if the name is not a known language.
---@param name any
---@return string?
function languages.recognise(name)
  return type(name) == "string" and CODES[name:lower():match("^[^_-]*")] or nil
end

---The code of a language that the user named. Any two or three letters pass as they are.
---@param name any
---@return string
function languages.code(name)
  return languages.recognise(name)
    or type(name) == "string" and name:match("^%l%l%l?$")
    or errors.lookup("language", name, CODES)
end

---@param code string
---@return string[]
function languages.stop_words(code)
  return (native.words(stop_words[code] or ""))
end

local SAMPLE_BYTES, FEWEST_STOP_WORDS = 4000, 5
local stop_sets = {}

---The language whose stop words are commonest in the text, if they make up a quarter of it.
---Otherwise English.
---@param text string
---@return string
function languages.guess(text)
  local words, counts, best = native.words(text:sub(1, SAMPLE_BYTES)), {}, languages.DEFAULT
  local codes = tables.keys(stop_words)
  for _, code in ipairs(codes) do
    stop_sets[code] = stop_sets[code] or tables.invert(languages.stop_words(code))
    counts[code] = #tables.filter(words, function(word)
      return stop_sets[code][word]
    end)
  end
  for _, code in ipairs(codes) do
    if counts[code] > math.max(counts[best], #words / 4, FEWEST_STOP_WORDS - 1) then best = code end
  end
  return best
end

return languages
