local annotations = require("moonreel.reference.annotations")
local support = require("spec.support")

describe("annotations", function()
  it("are split into names, types and text", function()
    local block = annotations.parse(table.concat({
      "---Mixes two lists. It is",
      "---quick.",
      '---@param how? "a b"|fun(x: number): table<string, any> The way.',
      "---@return { n: integer }? made Or nil.",
      "local function mix(how, ...) end",
    }, "\n")).by_line[5]
    assert.equal("Mixes two lists.", annotations.first_sentence(block.text))
    local type = '"a b"|fun(x: number): table<string, any>'
    assert.same({ { name = "how?", type = type, text = "The way." } }, block.params)
    assert.same({ { name = "made", type = "{ n: integer }?", text = "Or nil." } }, block.returns)
    assert.equal("how?, ...", annotations.arguments(block))
  end)
end)

describe("help", function()
  it("explains functions of Lua and C, objects, names and a user's own function", function()
    local script = [[
      local mr = require "moonreel"
      ---Doubles it.
      ---@param x number
      local function twice(x) return 2 * x end
      local m = mr.matrix.new { 1 }
      local result = mr.eval.evaluate({ { a = 1 } }, { { a = 1 } })
      for _, topic in ipairs { mr.experiment, mr.threads, m.rows, m, result, "holm", twice } do
        mr.help(topic)
      end
      mr.help "experimnt"]]
    local output, problem = support.moonreel("run", support.write("help.lua", script))
    for _, pattern in ipairs {
      "^mr.experiment%(opts%)\n\nCompares.* baseline%? +%(string%) What the others",
      "\nmr.threads%(count%?%)\n",
      "\nMatrix:rows%(%)\n\nThe number of rows.",
      "\nMatrix\n",
      "\nEvaluation\n.*:text%(opts%?%)",
      "\nmr.eval.holm%(p_values%)",
      "\ntwice%(x%)\n\nDoubles it.",
    } do
      assert.matches(pattern, output)
    end
    assert.matches("did you mean '[Ee]xperiment'", problem)
  end)
end)

describe("the API reference", function()
  it("has functions, methods and options, and no private classes", function()
    local page = require("moonreel.reference.manual")()
    assert.matches("| `mr.eval.holm(p_values)` | `number[]` | Holm's correction", page, 1, true)
    assert.matches("| `Scores:top(count)` |", page, 1, true)
    assert.matches("| `measures?` | `string\\|string[]` |", page, 1, true)
    assert.is_nil(page:find("### Drawing", 1, true))
  end)
end)
