local base = require("moonreel.native.base")
local native = require("moonreel.native.eval")
local scores = require("moonreel.scores")
local support = require("spec.support")

local function contents(run)
  local topics = {}
  for index, topic in ipairs(run.topics) do
    topics[index] = { topic }
    for _, result in ipairs(run.scores[topic]:ranking()) do
      table.insert(topics[index], ("%s=%g"):format(result.id, result.score))
    end
  end
  return topics
end

describe("the parser of runs", function()
  it("reads any spacing and line ending, comments and further fields", function()
    local text =
      "\u{FEFF}# note\r\n2\tQ0  a#1 9 1e0 x\r\n\n 01 Q0 b 1 -.5 x more\r\u{FEFF}2 Q0 c 1 +2 last"
    local run = native.parse_run(text, "run", false)
    assert.same({ { "2", "c=2", "a#1=1" }, { "01", "b=-0.5" } }, contents(run))
    assert.equal("last", run.name)
  end)

  it("names the line and the cause", function()
    for text, message in pairs {
      ["1 Q0 a 1 1 t\r\n\r\n1 Q0 b 1\r\n"] = "run:3: a run needs 6 fields",
      ["1 Q0 a 1 0,5 t"] = "run:1: the score '0,5' is not a number",
      ["1 Q0 a 1 nan t"] = "the score 'nan'",
      ["1 Q0 a 1 - t"] = "the score '-'",
      ["1\0 \0Q\0"] = "save the file as UTF-8",
    } do
      support.raises(message, native.parse_run, text, "run", false)
    end
  end)

  it("reports the best-ranked repeat, and keeps the best or the last score", function()
    local text = "1 Q0 a 0 5 t\n1 Q0 b 0 4 t\n1 Q0 c 0 2 t\n1 Q0 c 0 1 t\n1 Q0 a 0 3 t\n"
    local run, repeated = native.parse_run(text, "run", false)
    assert.same({ topic = "1", id = "a", line = 5, rank = 3 }, repeated)
    assert.same({ { "1", "a=5", "b=4", "c=2" } }, contents(run))
    assert.same({ { "1", "b=4", "a=3", "c=1" } }, contents(native.parse_run(text, "run", true)))
  end)

  it("reads numbers as the C library does", function()
    local random, words, lines =
      base.random(3), { "9007199254740993", "0.1234567890123456789", "inf" }, {}
    for index = 4, 5000 do
      local size = random:normal() * 10 ^ (random:integer(24) - 8)
      words[index] = (index % 2 == 0 and "%%.%dg" or "%%.%df")
        :format(random:integer(20))
        :format(size)
    end
    for index, word in ipairs(words) do
      lines[index] = ("1 Q0 %d 0 %s t\n"):format(index, word)
    end
    for _, result in
      ipairs(native.parse_run(table.concat(lines), "run", false).scores["1"]:ranking())
    do
      local word = words[tonumber(result.id)]
      local expected = (tonumber(word) or math.huge) + 0.0
      if expected ~= result.score then assert.equal(expected, result.score, word) end
    end
  end)

  it("either reads damaged text or names the file", function()
    local random, alphabet = base.random(4), "1 1 \t\n\r#-.e\xEF\xBB\xBFa"
    for _ = 1, 500 do
      local text = ("1 0 a 1 1\n2 0 b 1 1 t\n"):gsub(".", function()
        local at = random:integer(5 * #alphabet)
        return at <= #alphabet and alphabet:sub(at, at) or nil
      end)
      for _, parse in ipairs { native.parse_run, native.parse_qrels } do
        local read, problem = pcall(parse, text, "file")
        if not read then assert.matches("^file:%d+: ", problem) end
      end
    end
  end)
end)

describe("the parser of qrels", function()
  it("reads four columns, or five with a stratum", function()
    local plain, stratified = native.parse_qrels("1 0 a 2.0\n2 0 a -2\n1 0 b 0\n", "qrels")
    assert.same(
      { false, 2, 2, -1 },
      { stratified, #plain["1"], plain["1"]:get("a"), plain["2"]:get("a") }
    )
    local sampled = native.parse_qrels("1 0 a deep 0\n1 0 b top 1\n", "qrels")
    assert.same({ 1, 2 }, { sampled["1"]:get("b") })
  end)

  it("names the line and the cause", function()
    local strata = {}
    for stratum = 1, 65 do
      strata[stratum] = ("1 0 d%d %d 1\n"):format(stratum, stratum)
    end
    for text, message in pairs {
      ["1 a 1"] = "qrels:1: qrels need 4 fields",
      ["1 0 a 1\n1 0 b 1 1"] = "qrels:2: 5 fields, but the lines above have 4",
      ["1 0 a 0.5"] = "qrels:1: the grade '0.5' is not a whole number",
      ["1 0 a 1e99"] = "not a whole number",
      ["1 0 a 1\n2 0 a 1\n1 0 a 0"] = "qrels:3: topic 1: a is judged twice",
      [table.concat(strata)] = "qrels:65: more than 64 strata",
    } do
      support.raises(message, native.parse_qrels, text, "qrels")
    end
  end)
end)

describe("the writer of runs", function()
  it("writes scores that read back exactly", function()
    local random, values =
      base.random(5), { tiny = 5e-324, huge = -1.7e308, close = 1 + 2 ^ -52, one = 1 }
    for index = 1, 5000 do
      values["d" .. index] = random:normal() * 10 ^ (random:integer(30) - 10)
    end
    local count = 0
    for id, score in
      native
        .format_results(scores.from_table(values), "1", "t", 9999, false)
        :gmatch("Q0 (%S+) %d+ (%S+)")
    do
      count = count + 1
      if values[id] ~= tonumber(score) + 0.0 then assert.equal(values[id], tonumber(score)) end
    end
    assert.equal(5004, count)
  end)

  it("writes short scores as they are, in the order that is evaluated", function()
    local run = scores.from_table { a = 0.1, b = 0.1, c = -12.5, d = 3, e = -99 }
    local expected = "7 Q0 d 1 3 t\n7 Q0 b 2 0.1 t\n7 Q0 a 3 0.1 t\n7 Q0 c 4 -12.5 t\n"
    assert.equal(expected, native.format_results(run, "7", "t", 4, false))
    assert.equal("7 Q0 d 1 2 t\n7 Q0 b 2 1 t\n", native.format_results(run, "7", "t", 2, true))
  end)

  it("refuses an id that would not read back", function()
    support.raises(
      "must be one word",
      native.format_results,
      scores.from_table { ["a b"] = 1 },
      "7",
      "t",
      4
    )
  end)
end)
