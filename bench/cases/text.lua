-- Ranked OR queries of two to five words, top 1,000, on generated transcripts: 12 words a shot on
-- average, from 50,000 with Zipf frequencies, and queries that avoid the 100 commonest, as a stop
-- list would. The peer is an optimised, contentless FTS5 table in memory, ordered by bm25(). FTS5
-- has no temporal redundancy, so ours is off, except in the last row, where ours alone also
-- spreads every word over 10 shots on each side.
local Analyser = require("moonreel.text.analyser")
local Index = require("moonreel.text.index")
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local native = require("moonreel.native.text")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")

local VOCABULARY, STOPPED, SHOTS_A_VIDEO, QUERIES, TOP = 50000, 100, 200, 20, 1000

local function sentence(random, length, commonest)
  local words = {}
  for index = 1, length do
    words[index] = "w" .. math.floor(commonest * (VOCABULARY / commonest) ^ random:uniform())
  end
  return table.concat(words, " ")
end

local function build(lines)
  local starts = base.sequence(1, SHOTS_A_VIDEO)
  local times = base.beside { starts, base.sequence(2, SHOTS_A_VIDEO + 1) }
  local builder <close> = native.builder(#lines)
  for first = 1, #lines, SHOTS_A_VIDEO do
    local transcript = table.concat(lines, "\n", first, first + SHOTS_A_VIDEO - 1)
    builder:add_transcript(first, starts, transcript, times)
  end
  local ids = table.concat(base.sequence(1, #lines):values(), "\n")
  return Index.open(Index.build(builder, Analyser.settings {}, 10), scores.items { ids = ids })
end

-- The two idf formulas differ by ln(1 + x) against ln(x), which is under 1% for these words.
local function same_scores(ours, theirs)
  for query, expected in ipairs(theirs) do
    assert(ours[query]:rows() == #expected, "the numbers of results differ")
    for rank, score in ipairs(expected) do
      assert(math.abs(ours[query]:get(rank) / score - 1) < 0.01, "the scores differ")
    end
  end
end

return function(compare, scratch)
  for _, shots in ipairs { 10000, 1000000 } do
    local random, lines, queries = base.random(shots), {}, {}
    for shot = 1, shots do
      lines[shot] = sentence(random, 3 + random:integer(17), 1)
    end
    for query = 1, QUERIES do
      queries[query] = sentence(random, 1 + random:integer(4), STOPPED)
    end
    files.write(scratch .. "/shots.txt", table.concat(lines, "\n"))
    local index = build(lines)
    local function best(window)
      return tables.map(queries, function(query)
        return (select(2, index:search(query, { window = window }):positions(TOP)))
      end)
    end
    for _, window in ipairs(shots > 10000 and { 0, 10 } or { 0 }) do
      compare {
        peer = "SQLite FTS5",
        size = ("%d queries, %s%s"):format(
          QUERIES,
          format.count(shots, "shot"),
          window > 0 and ", spread" or ""
        ),
        inputs = { path = scratch .. "/shots.txt", queries = queries, top = TOP },
        threads = 1,
        ours = function()
          return best(window)
        end,
        agree = function(ours, theirs)
          same_scores(window == 0 and ours or best(0), theirs)
        end,
      }
    end
  end
end
