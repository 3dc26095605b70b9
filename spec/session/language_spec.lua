local fixture = require("spec.session.fixture")
local language = require("moonreel.session.language")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function outline(node)
  if not node[1] then
    return (node.kind == "words" and "" or node.kind .. ":") .. "<" .. node.text .. ">"
  end
  return ("%s(%s)"):format(node.weight or node.kind, table.concat(tables.map(node, outline), " "))
end

describe("the search box", function()
  local c = fixture.collection()
  local s = c:session { saved = false }

  it("parses operators, and leaves ordinary text whole", function()
    for text, expected in pairs {
      ["a street at  night"] = "<a street at night>",
      ["cats and dogs or jean-paul - -5 at 10:30"] = "<cats and dogs or jean-paul - -5 at 10:30>",
      ['"NOT (this)" one'] = '<"NOT (this)" one>',
      ["2*street night -car park"] = "mix(2(<street>) <night> not(<car>) <park>)",
      ["a OR b c AND NOT d"] = "OR(<a> AND(<b c> not(<d>)))",
      ["0.5 * (a OR b) -2*c"] = "mix(0.5(OR(<a> <b>)) not(2(<c>)))",
      ['tag:"two words" said:"a b" like:s1'] = 'mix(tag:<two words> said:<"a b"> like:<s1>)',
      ["città 東京"] = "<città 東京>",
    } do
      assert.equal(expected, outline(language.parse(text)))
    end
  end)

  it("says what is wrong", function()
    for text, problem in pairs {
      ["(dog"] = "'(' is not closed",
      ["dog)"] = "')' has no '('",
      ["dog AND"] = "missing at the end",
      ["OR dog"] = "missing before 'OR'",
      ["0*dog"] = "is no weight",
      ["concpet:dog"] = "did you mean 'concept'",
      ["concept:dgo"] = "did you mean 'dog'",
      ["tag:none"] = "unknown tag 'none'",
      [("a OR "):rep(40) .. "a"] = "more than 32 parts",
      [("("):rep(1000)] = "more than 32 parts",
      [("a"):rep(5000)] = "longer than 4000",
    } do
      support.raises(problem, s.act, s, { type = "search", text = text })
    end
  end)

  it("answers or refuses any jumble with a message of its own", function()
    local random = mr.random(1)
    local pieces = {
      "dog",
      "zzz",
      " ",
      " ",
      "(",
      ")",
      "-",
      "2*",
      " AND ",
      " OR ",
      "NOT ",
      '"',
      "said:",
      ".",
      "*",
    }
    for _ = 1, 400 do
      local text = ""
      for _ = 1, random:integer(7) do
        text = text .. pieces[random:integer(#pieces)]
      end
      local answered, problem = pcall(s.act, s, { type = "search", text = text })
      assert(answered or problem:find("^search: "), text .. " gave " .. tostring(problem))
    end
  end)

  it("combines scaled scores by the documented formulas", function()
    s:act { type = "tag", shots = { "s1", "s5" }, tag = "kept ones" }
    for text, formula in pairs {
      ["3*concept:dog concept:night"] = function(dog, night)
        return (3 * dog + night) / 4
      end,
      ["concept:dog -0.5*concept:night"] = function(dog, night)
        return dog * (1 - night / 2)
      end,
      ["concept:dog AND NOT concept:night"] = function(dog, night)
        return dog * (1 - night)
      end,
      ["-concept:dog -concept:night"] = function(dog, night)
        return (1 - dog) * (1 - night)
      end,
      ["concept:dog OR concept:night"] = function(dog, night)
        return math.max(dog, night)
      end,
      ['concept:dog -tag:"kept ones"'] = function(dog, _, position)
        return (position == 1 or position == 5) and 0 or dog
      end,
    } do
      s:act { type = "search", text = text }
      for position = 1, 200 do
        local expected =
          formula(fixture.dog(position) / 0.95, fixture.night(position) / 0.8, position)
        assert.near(expected, s:scores():get("s" .. position), 1e-6, text)
      end
    end
  end)

  it("gives plain text to the strategy, and explains a negation", function()
    s:act { type = "search", text = "a dog barking", like = "s5" }
    local expected = c:search { text = "a dog barking", examples = "s5" }
    assert.same(expected:totable(), s:scores():totable())
    s:act { type = "search", text = "concept:dog -concept:night" }
    local parts = s:about("s100").explanation
    assert.same({ "dog", "NOT night" }, tables.pluck(parts, "name"))
    assert.near(-parts[1].value / 8, parts[2].value, 1e-6)
  end)

  it("searches a tag as it was at the time", function()
    local own = c:session { name = "tags" }
    own:act { type = "tag", shots = { "s1", "s2" }, tag = "t" }
    own:act { type = "search", text = "tag:t" }
    own:act { type = "tag", shots = "s1", tag = "t", remove = true }
    assert.same({ "s2", "s1" }, fixture.read(c:session { name = "tags" }, "query"))
  end)

  it("completes concepts, tags and words, keeping the operators", function()
    local function texts(typed)
      return tables.pluck(s:suggest(typed), "text")
    end
    s:act { type = "tag", shots = "s1", tag = "big dogs" }
    assert.same({ "dog", 'tag:"big dogs"' }, texts("a Do"))
    assert.same({ "(-2*barking" }, texts("x (-2*bar"))
    assert.same({ "concept:dog", "concept:night" }, texts("concept:"))
    assert.same({ {}, {} }, { texts("dog "), texts("%[") })
  end)
end)
