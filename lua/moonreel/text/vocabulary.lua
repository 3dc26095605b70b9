-- What an index knows about words: significant ones, completions and corrections.
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.text")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local vocabulary = {}

---@param index moonreel.TextIndex
---@param kind "word"|"term"
---@param number number
---@return string
local function string_at(index, kind, number)
  local bytes, starts = index.data.parts[kind .. "_bytes"], index.data.parts[kind .. "_starts"]
  ---@cast number integer
  local first, last = starts:get(number) + 1, starts:get(number + 1)
  ---@cast first integer
  ---@cast last integer
  return bytes:slice(first, last):bytes()
end

---The first `count` of the numbers by descending value; the lower number wins a tie.
---@param values table<integer, number>
---@param count integer
---@param accept fun(number: integer): table?
---@return table[]
local function best(values, count, accept)
  local numbers, accepted = tables.keys(values), {}
  table.sort(numbers, function(a, b)
    return values[a] > values[b] or values[a] == values[b] and a < b
  end)
  for _, number in ipairs(numbers) do
    if #accepted == count then break end
    accepted[#accepted + 1] = accept(number)
  end
  return accepted
end

---@class moonreel.SignificantOptions
---@field top? integer How many words (default 10).
---@field from? integer How many of the best results to read (default 100).
---@field without? string A text whose words are left out.

---@class moonreel.SignificantWord
---@field word string
---@field term string Its stem.
---@field score number
---@field count integer How many of the results hold it.

local TOP = { "integer", default = 10, min = 0 }
local SIGNIFICANT_OPTIONS = {
  top = TOP,
  from = { "integer", default = 100, min = 1 },
  without = { "string", default = "" },
}

---Robertson's offer weight: r of the R results hold the term, and n of all N documents.
---@param r integer
---@param R integer
---@param n number
---@param N integer
---@return number
local function offer_weight(r, R, n, N)
  local others_without = math.max(N - n - R + r, 0)
  return r * math.log((r + 0.5) * (others_without + 0.5) / ((n - r + 0.5) * (R - r + 0.5)))
end

---@param index moonreel.TextIndex
---@param results moonreel.Scores
---@param opts? moonreel.SignificantOptions
---@return moonreel.SignificantWord[]
function vocabulary.significant(index, results, opts)
  local checked = options.check("significant", opts, SIGNIFICANT_OPTIONS)
  options.expect("significant", "the results", results, "Scores")
  local documents = {}
  for _, result in ipairs(results:ranking(checked.from)) do
    local position = index.items:position(result.id)
    local has_words = position and index.data.parts.lengths:get(position) > 0
    documents[#documents + 1] = has_words and position or nil
  end
  local parts, weights, counts = index.data.parts, {}, {}
  local terms, holders = index.reader:terms_of(documents)
  for row, term in ipairs(terms:values()) do
    ---@cast term integer
    local overall = parts.posting_starts:get(term + 1) - parts.posting_starts:get(term)
    counts[term] = holders:get(row)
    local weight = offer_weight(counts[term], #documents, overall, index.data.documents)
    weights[term] = weight > 0 and weight or nil
  end
  local left_out = {}
  for _, word in ipairs(native.words(checked.without)) do
    left_out[index.analyser:term(word)] = true
  end
  return best(weights, checked.top, function(number)
    local term = string_at(index, "term", number)
    local word = string_at(index, "word", parts.term_words:get(number))
    if left_out[term] or index.analyser:is_stop_word(word) then return nil end
    return { word = word, term = term, score = weights[number], count = counts[number] }
  end)
end

---@param index moonreel.TextIndex
---@param prefix string
---@param top? integer
---@return {word: string, count: integer}[]
function vocabulary.complete(index, prefix, top)
  options.value("complete", "the prefix", prefix, { "string", required = true })
  local words, counts = native.words(prefix), {}
  if #words == 0 then return {} end
  local start = words[#words]
  for number = index.reader:find_word(start), index.reader:find_word(start .. "\xFF") - 1 do
    counts[number] = index.data.parts.word_counts:get(number)
  end
  return best(counts, options.value("complete", "top", top, TOP), function(number)
    local word = string_at(index, "word", number)
    return not index.analyser:is_stop_word(word) and { word = word, count = counts[number] } or nil
  end)
end

local CANDIDATES, MOST_CORRECTIONS = 2000, 10

---Candidates share the word's first letter.
---@param index moonreel.TextIndex
---@param query string
---@return {word: string, nearest: string}[]
function vocabulary.corrections(index, query)
  options.value("corrections", "the query", query, { "string", required = true })
  local corrections, tried = {}, 0
  for _, word in ipairs(native.words(query)) do
    local _, known = index.reader:find_term(index.analyser:term(word))
    if not known and not index.analyser:is_stop_word(word) and tried < MOST_CORRECTIONS then
      local candidates = vocabulary.complete(index, word:match(utf8.charpattern), CANDIDATES)
      local nearest = errors.nearest(word, tables.pluck(candidates, "word"))
      corrections[#corrections + 1] = nearest and { word = word, nearest = nearest }
      tried = tried + 1
    end
  end
  return corrections
end

return vocabulary
