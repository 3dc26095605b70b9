-- CLIP's tokenizer: byte-pair encoding of each piece's bytes, with a mark on the last.
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.models")
local tables = require("moonreel.util.tables")

---What is kept of tokenizer.json. Two long strings load ten times faster than JSON or tables.
---@class moonreel.Vocabulary
---@field tokens string A line for each: the token, a space and its id.
---@field merges string A line for each pair, the first to be merged first.

---@class moonreel.Tokenizer
---@field package ids table<string, integer>
---@field package ranks table<string, integer>
local Tokenizer = {}
Tokenizer.__index = Tokenizer

local START, END, WORD_END = "<|startoftext|>", "<|endoftext|>", "</w>"

-- Merging takes quadratic time, and no model reads as many tokens as this many bytes make.
local LONGEST_PIECE = 4096

-- Vocabularies spell each byte as a printable character: itself, or the next free one from 256.
local SPELLING, free = {}, 256
for byte = 0, 255 do
  local printable = byte > 32 and byte < 127 or byte > 160 and byte ~= 173
  SPELLING[byte], free = utf8.char(printable and byte or free), printable and free or free + 1
end

---@param content table The contents of tokenizer.json.
---@return moonreel.Vocabulary? vocabulary Nil unless the tokenizer is of CLIP's kind.
function Tokenizer.vocabulary(content)
  local model = type(content.model) == "table" and content.model or {}
  local is_clip = model.end_of_word_suffix == WORD_END and type(model.vocab) == "table"
  if not (is_clip and model.vocab[START] and model.vocab[END]) then return nil end
  local tokens = tables.map(tables.keys(model.vocab), function(token)
    return ("%s %d"):format(token, model.vocab[token])
  end)
  local merges = tables.map(model.merges, function(pair)
    return type(pair) == "table" and table.concat(pair, " ") or pair
  end)
  return { tokens = table.concat(tokens, "\n"), merges = table.concat(merges, "\n") }
end

---@param vocabulary moonreel.Vocabulary
---@return moonreel.Tokenizer
function Tokenizer.new(vocabulary)
  local ids, ranks, rank = {}, {}, 0
  for token, id in vocabulary.tokens:gmatch("([^ \n]+) (%d+)") do
    ids[token] = tonumber(id)
  end
  for pair in vocabulary.merges:gmatch("[^\n]+") do
    rank = rank + 1
    ranks[pair] = rank
  end
  return setmetatable({ ids = ids, ranks = ranks }, Tokenizer)
end

---Merges the neighbours of the lowest rank, the leftmost first, until no pair has a rank.
---@param piece string
---@return string[]
function Tokenizer:split(piece)
  local symbols, ranks = {}, {}
  for index = 1, math.min(#piece, LONGEST_PIECE) do
    symbols[index] = SPELLING[piece:byte(index)]
  end
  symbols[#symbols] = symbols[#symbols] .. WORD_END
  local function rank(at)
    return symbols[at + 1] and self.ranks[symbols[at] .. " " .. symbols[at + 1]] or math.huge
  end
  for at = 1, #symbols do
    ranks[at] = rank(at)
  end
  while true do
    local best = 1
    for at = 2, #ranks do
      if ranks[at] < ranks[best] then best = at end
    end
    if ranks[best] == math.huge then return symbols end
    symbols[best] = symbols[best] .. table.remove(symbols, best + 1)
    table.remove(ranks, best + 1)
    ranks[best] = rank(best)
    if best > 1 then ranks[best - 1] = rank(best - 1) end
  end
end

---The ids of a text between the start and end tokens, cut to `most` in all. A text that spells out
---one of those two gets its characters, and so cannot end itself early.
---@param text string
---@param most integer
---@return integer[]
function Tokenizer:encode(text, most)
  if type(text) ~= "string" then errors.fail("a text is a string, not a %s", type(text)) end
  local ids = { self.ids[START] }
  for piece in native.pieces(text):gmatch("[^ ]+") do
    for _, symbol in ipairs(self:split(piece)) do
      ids[#ids + 1] = self.ids[symbol] or self.ids[END] -- which is also CLIP's unknown token
    end
    if #ids >= most then break end
  end
  return tables.extend(table.move(ids, 1, most - 1, 1, {}), { self.ids[END] })
end

return Tokenizer
