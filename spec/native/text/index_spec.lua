local base = require("moonreel.native.base")
local support = require("spec.support")
local tables = require("moonreel.util.tables")
local text = require("moonreel.native.text")

local function finish(builder)
  return builder:finish(builder:words())
end

local function postings(parts, reader, term)
  local number = reader:find_term(term)
  local first, last = parts.posting_starts:get(number) + 1, parts.posting_starts:get(number + 1)
  return parts.posting_documents:slice(first, last), parts.posting_counts:slice(first, last)
end

local function score(parts, terms, weights, model)
  local reader, documents, counts = text.reader(parts), {}, {}
  for index, term in ipairs(terms) do
    documents[index], counts[index] = postings(parts, reader, term)
  end
  local lengths, mean = reader:spread_lengths(model.window)
  return reader:bm25(
    documents,
    counts,
    weights,
    lengths,
    tables.merge(model, { mean_length = mean })
  )
end

-- Shots of one second, in videos of random lengths. Returns the parts and each shot's words.
local function random_shots(seed, count)
  local random, shots = base.random(seed), {}
  local builder <close> = text.builder(count)
  while #shots < count do
    local first, starts, lines, times = #shots + 1, {}, {}, {}
    for shot = 1, math.min(random:integer(300), count - #shots) do
      local words = {}
      for index = 1, random:integer(4) - 1 do
        words[index] = "w" .. random:integer(random:integer(40))
      end
      starts[shot], lines[shot], times[shot] = shot, table.concat(words, " "), { shot, shot + 1 }
      shots[#shots + 1] = { video = first, words = words }
    end
    builder:add_transcript(first, starts, table.concat(lines, "\n"), times)
  end
  return finish(builder), shots
end

local function reference(shots, weight_of, model)
  local counts, lengths, total, filled = {}, {}, 0, 0
  for i, shot in ipairs(shots) do
    counts[i], lengths[i] = {}, 0
    for j = math.max(i - model.window, 1), math.min(i + model.window, #shots) do
      for _, word in ipairs(shots[j].video == shot.video and shots[j].words or {}) do
        local share = 1 / (1 + math.abs(i - j))
        lengths[i] = lengths[i] + share
        if weight_of[word] then counts[i][word] = (counts[i][word] or 0) + share end
      end
    end
    total, filled = total + lengths[i], filled + (lengths[i] > 0 and 1 or 0)
  end
  local documents, values = {}, {}
  for i in ipairs(shots) do
    local sum, damping = 0, model.k1 * (1 - model.b + model.b * lengths[i] * filled / total)
    for word, tf in pairs(counts[i]) do
      sum = sum + weight_of[word] * (model.k1 + 1) * tf / (tf + damping)
    end
    if sum > 0 then
      documents[#documents + 1], values[#values + 1] = i, sum
    end
  end
  return documents, values
end

describe("the text index", function()
  it("scores as the formula does, across blocks and never across videos", function()
    for _, case in ipairs { { 8311, 0 }, { 8311, 10 }, { 333, 1 }, { 333, 255 }, { 333, 4 } } do
      local parts, shots = random_shots(case[2], case[1])
      local model = { window = case[2], k1 = 1.2, b = case[2] == 4 and 1 or 0.75 }
      local documents, values = reference(shots, { w1 = 0.5, w9 = 1, w25 = 3 }, model)
      local plain
      support.each_variant(function()
        local found, scores = score(parts, { "w1", "w9", "w25" }, { 0.5, 1, 3 }, model)
        assert.equal(table.concat(documents, " "), table.concat(found:values(), " "))
        support.assert_close(values, scores, 1e-4)
        plain = plain or scores:bytes()
        assert.is_true(plain == scores:bytes())
      end)
    end
  end)

  it("gives the same scores on any number of threads", function()
    local parts = random_shots(5, 70001)
    local function digest()
      local found, scores = score(parts, { "w1", "w2" }, { 1, 2 }, { window = 10, k1 = 1, b = 0.5 })
      assert.is_true(found:rows() > 65536)
      return base.digest(found) .. base.digest(scores)
    end
    assert.equal(support.with_threads(1, digest), support.with_threads(3, digest))
  end)

  it("gives each word to the shot on screen, and those outside to the nearest", function()
    local builder <close> = text.builder(5)
    local times = { { 0, 20 }, { -5, -4 }, { 99, 100 }, { 10, 10 } }
    builder:add_transcript(2, { 0, 10, 20 }, "aa bb cc dd\nearly\nlate\nedge", times)
    local parts = finish(builder)
    for word, shot in pairs { aa = 2, bb = 2, cc = 3, dd = 3, early = 2, late = 4, edge = 3 } do
      assert.same({ shot }, postings(parts, text.reader(parts), word):values())
    end
  end)

  it("finds phrases across shots but not across transcripts", function()
    local builder <close> = text.builder(3)
    builder:add_transcript(1, { 0, 1 }, "a b x a\nb a", { { 0, 1 }, { 1, 2 } })
    builder:add_transcript(1, { 0, 1 }, "b", { { 1, 2 } })
    builder:add(3, "b a")
    local reader = text.reader(finish(builder))
    local documents, counts = reader:phrase({ 1, 2 }, 1, { 1, 2, 3 })
    assert.same({ { 1 }, { 2 } }, { documents:values(), counts:values() })
    local terms, holders = reader:terms_of { 1, 2 }
    assert.same({ { 1, 2, 3 }, { 2, 2, 1 } }, { terms:values(), holders:values() })
  end)

  it("works with no documents and with no words", function()
    for count = 0, 1 do
      local reader = text.reader(finish(text.builder(count)))
      assert.same({ 1, false }, { reader:find_term("a") })
      assert.equal(0, reader:bm25({}, {}, {}, reader:spread_lengths(3), {}):rows())
    end
  end)

  it("refuses misuse", function()
    local builder = text.builder(2)
    support.raises("expected 1 to 2", builder.add, builder, 3, "a")
    support.raises(
      "among the documents",
      builder.add_transcript,
      builder,
      2,
      { 0, 1 },
      "",
      { { 0, 1 } }
    )
    builder:add(1, "a")
    support.raises("term 1 must be a string", builder.finish, builder, { 7 })
    local parts = finish(builder)
    support.raises("finished or closed", builder.add, builder, 1, "a")
    support.raises("'tokens' is missing", text.reader, tables.merge(parts, { tokens = false }))
    support.raises(
      "disagree",
      text.reader,
      tables.merge(parts, { reach = parts.reach:slice(1, 1) })
    )
  end)

  it("stays within bounds when any part is altered", function()
    local parts, random = random_shots(3, 200), base.random(2)
    local documents, counts = postings(parts, text.reader(parts), "w1")
    local function noise(like)
      local values = tables.map(like:values(), function()
        return random:integer(2000) - 500
      end)
      return base.matrix(values, like:type()):reshape(like:rows(), like:cols())
    end
    for _, name in ipairs(tables.keys(parts)) do
      local reader = text.reader(tables.merge(parts, { [name] = noise(parts[name]) }))
      assert.is_true(reader:find_term("w2") <= parts.term_starts:rows())
      assert.is_true(reader:find_word("w2") <= parts.word_starts:rows())
      assert.is_true(reader:phrase({ 1, 2 }, 2, documents):rows() <= documents:rows())
      assert.is_true(reader:terms_of(documents):rows() <= parts.term_words:rows())
      for _, window in ipairs { 0, 10 } do
        local lists, lengths = { documents, noise(documents) }, reader:spread_lengths(window)
        assert.is_true(
          reader:bm25(lists, { counts, counts }, { 1, 1 }, lengths, { window = window }):rows()
            <= 200
        )
      end
    end
  end)
end)
