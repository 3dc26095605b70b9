---@meta moonreel.native.text

---Gathers texts for an index. Finishing or closing it frees its memory.
---@class moonreel.TextBuilder
local Builder = {}

---Adds a text to a document.
---@param document integer
---@param text string
function Builder:add(document, text) end

---Adds a transcript to the shots of one video. Each word goes to the shot that is on screen.
---@param first_shot integer
---@param shot_starts moonreel.Matrix|number[]
---@param lines string A cue a line.
---@param times moonreel.Matrix|number[][] The start and stop of each cue.
function Builder:add_transcript(first_shot, shot_starts, lines, times) end

---The different words so far.
---@return string[]
function Builder:words() end

---The parts of the index, by name.
---@param terms string[] The term of each of `words()`; that of a stop word starts with `_`.
---@return table<string, moonreel.Matrix>
function Builder:finish(terms) end

---The operations on an index's parts.
---@class moonreel.TextReader
local Reader = {}

---The number of the first word that is not before this one in byte order.
---@param word string
---@return integer number
---@return boolean equal
function Reader:find_word(word) end

---The number of the first term that is not before this one in byte order.
---@param term string
---@return integer number
---@return boolean equal
function Reader:find_term(term) end

---The length of each document with its neighbours' share.
---@param window integer
---@return moonreel.Matrix lengths
---@return number mean Of those above zero.
---@return integer count Of those above zero.
function Reader:spread_lengths(window) end

---Which of the documents hold the terms in a row, and how often.
---@param terms moonreel.Indices
---@param anchor integer Which of the terms must lie in the document itself.
---@param documents moonreel.Indices
---@return moonreel.Matrix documents
---@return moonreel.Matrix counts
function Reader:phrase(terms, anchor, documents) end

---The terms of these documents, and how many of them hold each.
---@param documents moonreel.Indices
---@return moonreel.Matrix terms
---@return moonreel.Matrix holders
function Reader:terms_of(documents) end

---Scores the documents that match any term.
---@param documents moonreel.Matrix[] For each term, ascending.
---@param counts moonreel.Matrix[]
---@param weights number[]
---@param lengths moonreel.Matrix
---@param model {window: integer, mean_length: number, k1: number, b: number}
---@return moonreel.Matrix documents
---@return moonreel.Matrix scores
function Reader:bm25(documents, counts, weights, lengths, model) end

local text = {}

---The words of a text, in lower case. In scripts without spaces, each character is a word.
---@param content string
---@return string[] words
---@return boolean[] joined Whether each is such a character and directly follows another.
function text.words(content) end

---The Snowball stem of a word, without accents.
---@param word string
---@param language string A code such as "en"; one that Snowball lacks only removes the accents.
---@return string
function text.stem(word, language) end

---@param documents integer
---@return moonreel.TextBuilder
function text.builder(documents) end

---@param parts table<string, moonreel.Matrix>
---@return moonreel.TextReader
function text.reader(parts) end

return text
