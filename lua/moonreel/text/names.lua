-- Which video a transcript's file name refers to, and what it says of the language.
local files = require("moonreel.util.files")
local languages = require("moonreel.text.languages")

local names = {}

---Videos by their file's name in lower case, with and without its extension.
---@param videos moonreel.Video[]
---@return table<string, moonreel.Video[]>
function names.by_stem(videos)
  local by_stem = {}
  for _, video in ipairs(videos) do
    local name = files.name(video.path):lower()
    for _, stem in ipairs { name, name:match("^(.+)%.[^.]*$") } do
      by_stem[stem] = by_stem[stem] or {}
      table.insert(by_stem[stem], video)
    end
  end
  return by_stem
end

-- Players put these after the language: "hi" there means hard of hearing, not Hindi.
local FLAGS_AFTER_LANGUAGE = { hi = true }

---Finds the videos of `talk.nl.forced.srt` under the longest of "talk.nl.forced", "talk.nl" and
---"talk". What is left of the name may give the language.
---@param path string
---@param by_stem table<string, moonreel.Video[]>
---@return moonreel.Video[] videos
---@return string? language
function names.match(path, by_stem)
  local stem, language = files.name(path):lower():gsub("%.gz$", ""):match("^(.+)%.[^.]*$"), nil
  while stem and not by_stem[stem] do
    local tag
    stem, tag = stem:match("^(.+)%.([^.]*)$")
    if not language or FLAGS_AFTER_LANGUAGE[language] then
      language = languages.recognise(tag) or language
    end
  end
  return by_stem[stem] or {}, language
end

return names
