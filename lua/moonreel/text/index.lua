-- A BM25 index in one language. csrc/text/index.h describes its parts.
local Analyser = require("moonreel.text.analyser")
local native = require("moonreel.native.text")
local options = require("moonreel.util.options")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")
local vocabulary = require("moonreel.text.vocabulary")

---An index as plain data, which a bundle stores.
---@class moonreel.TextData
---@field analysis moonreel.Analysis
---@field parts table<string, moonreel.Matrix>
---@field window integer The default.
---@field lengths table<integer, {values: moonreel.Matrix, mean: number}> By window.
---@field documents integer How many hold a word.
---@field ids? moonreel.Matrix Those of plain documents, one a line.

---Finds documents, or shots, by their words.
---@class moonreel.TextIndex
---@field data moonreel.TextData
---@field reader moonreel.TextReader
---@field analyser moonreel.Analyser
---@field items moonreel.Items
local Index = {}
Index.__index = Index

---Finishes a builder.
---@param builder moonreel.TextBuilder
---@param analysis moonreel.Analysis
---@param window integer
---@return moonreel.TextData
function Index.build(builder, analysis, window)
  local analyser = Analyser.new(analysis)
  local parts = builder:finish(tables.map(builder:words(), function(word)
    return analyser:term(word)
  end))
  local reader = native.reader(parts)
  local values, mean = reader:spread_lengths(window)
  return {
    analysis = analysis,
    parts = parts,
    window = window,
    lengths = { [window] = { values = values, mean = mean } },
    documents = select(3, reader:spread_lengths(0)),
  }
end

---@param data moonreel.TextData
---@param items moonreel.Items
---@return moonreel.TextIndex
function Index.open(data, items)
  local reader, analyser = native.reader(data.parts), Analyser.new(data.analysis)
  return setmetatable({ data = data, reader = reader, analyser = analyser, items = items }, Index)
end

function Index:__tostring()
  local about = "TextIndex (%s, %d documents with words, %d terms)"
  local data = self.data
  return about:format(data.analysis.language, data.documents, data.parts.term_words:rows())
end

---@param index moonreel.TextIndex
---@param number integer
---@return moonreel.Matrix documents
---@return moonreel.Matrix counts
local function term_postings(index, number)
  local parts = index.data.parts
  local first, last = parts.posting_starts:get(number) + 1, parts.posting_starts:get(number + 1)
  ---@cast first integer
  ---@cast last integer
  return parts.posting_documents:slice(first, last), parts.posting_counts:slice(first, last)
end

---A phrase is looked for around its rarest term.
---@param index moonreel.TextIndex
---@param terms string[]
---@return moonreel.Matrix? documents
---@return moonreel.Matrix? counts
local function postings(index, terms)
  local numbers, rarest, documents, counts = {}, 0, nil, nil
  for place, term in ipairs(terms) do
    local number, known = index.reader:find_term(term)
    if not known then return nil end
    numbers[place] = number
    local own_documents, own_counts = term_postings(index, number)
    if not documents or own_documents:rows() < documents:rows() then
      rarest, documents, counts = place, own_documents, own_counts
    end
  end
  if #terms == 1 or not documents then return documents, counts end
  return index.reader:phrase(numbers, rarest, documents)
end

---@param index moonreel.TextIndex
---@param weights table<string, number> By terms joined with spaces.
---@param opts table
---@return moonreel.Scores
local function bm25(index, weights, opts)
  local data, all_documents, all_counts, all_weights = index.data, {}, {}, {}
  for _, joined in ipairs(tables.keys(weights)) do
    local terms = {}
    for term in joined:gmatch("[^ ]+") do
      terms[#terms + 1] = term
    end
    local documents, counts = postings(index, terms)
    if documents then
      local holders, next = documents:rows(), #all_documents + 1
      local idf = math.log(1 + (math.max(data.documents - holders, 0) + 0.5) / (holders + 0.5))
      all_documents[next], all_counts[next] = documents, counts
      all_weights[next] = weights[joined] * idf
    end
  end
  local window = opts.window or data.window
  if not data.lengths[window] then
    local values, mean = index.reader:spread_lengths(window)
    data.lengths[window] = { values = values, mean = mean }
  end
  local lengths = data.lengths[window]
  local model = { window = window, mean_length = lengths.mean, k1 = opts.k1, b = opts.b }
  local documents, values =
    index.reader:bm25(all_documents, all_counts, all_weights, lengths.values, model)
  return scores.sparse(index.items, documents, values)
end

---@class moonreel.TextSearchOptions
---@field k1? number BM25's saturation (default 1.2).
---@field b? number BM25's length normalisation (default 0.75).
---@field window? integer Neighbouring shots on each side that a word counts for (default 10).
---@field expand? integer Terms to add from the best results (default 0).
---@field expand_from? integer How many results they come from (default 10).
---@field expand_weight? number The weight of the first added term; a query word has 1 (default 0.4).
---@field stop_words? "auto"|"drop"|"keep" `auto` drops them unless the query has nothing else.

Index.SEARCH_OPTIONS = {
  k1 = { "number", default = 1.2, min = 0, max = 1000 },
  b = { "number", default = 0.75, min = 0, max = 1 },
  window = { "integer", min = 0, max = 255 },
  expand = { "integer", default = 0, min = 0, max = 1000 },
  expand_from = { "integer", default = 10, min = 1 },
  expand_weight = { "number", default = 0.4, min = 1e-6, max = 1000 },
  stop_words = { "string", default = "auto", choices = { "auto", "drop", "keep" } },
}

---@param clauses moonreel.Clause[]
---@param stop_words string
---@return table<string, number>
local function clause_weights(clauses, stop_words)
  local wanted = tables.filter(clauses, function(clause)
    return not clause.stop
  end)
  if stop_words == "keep" or stop_words == "auto" and #wanted == 0 then wanted = clauses end
  local weights = {}
  for _, clause in ipairs(wanted) do
    local joined = table.concat(clause.terms, " ")
    weights[joined] = (weights[joined] or 0) + 1
  end
  return weights
end

---Ranks by BM25 whatever holds any word of the query, or any phrase in double quotes.
---@param query string
---@param opts? moonreel.TextSearchOptions
---@return moonreel.Scores
function Index:search(query, opts)
  options.value("search", "the query", query, { "string", required = true })
  local checked = options.check("search", opts, Index.SEARCH_OPTIONS)
  local weights = clause_weights(self.analyser:clauses(query), checked.stop_words)
  local found = bm25(self, weights, checked)
  if checked.expand == 0 then return found end
  local added = self:significant(found, { from = checked.expand_from, top = checked.expand })
  for _, word in ipairs(added) do
    local weight = checked.expand_weight * word.score / added[1].score
    weights[word.term] = (weights[word.term] or 0) + weight
  end
  return bm25(self, weights, checked)
end

---Whether the index holds any word of the query that is not a stop word.
---@param query string
---@return boolean
function Index:knows(query)
  options.expect("knows", "the query", query, "string")
  for _, clause in ipairs(self.analyser:clauses(query)) do
    if not clause.stop and select(2, self.reader:find_term(clause.terms[1])) then return true end
  end
  return false
end

---The words that set a list of results apart from the rest, the most telling first.
---@param results moonreel.Scores
---@param opts? moonreel.SignificantOptions
---@return moonreel.SignificantWord[]
function Index:significant(results, opts)
  return vocabulary.significant(self, results, opts)
end

---Words to add to a query: the significant words of its results that it lacks.
---@param query string
---@param top? integer Default 10.
---@return moonreel.SignificantWord[]
function Index:suggest(query, top)
  return self:significant(self:search(query), { top = top, without = query })
end

---The commonest words that start with `prefix`.
---@param prefix string
---@param top? integer Default 10.
---@return {word: string, count: integer}[]
function Index:complete(prefix, top)
  return vocabulary.complete(self, prefix, top)
end

---For each word of the query that no text holds, the nearest word that one does.
---@param query string
---@return {word: string, nearest: string}[]
function Index:corrections(query)
  return vocabulary.corrections(self, query)
end

return Index
