local Tokenizer = require("moonreel.models.tokenizer")
local json = require("dkjson")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function read(name)
  return (json.decode(support.read("spec/models/" .. name)))
end

describe("CLIP's tokenizer", function()
  local content = read("tokenizer.json")
  local tokenizer = Tokenizer.new(assert(Tokenizer.vocabulary(content)))

  it("gives the ids of the tokenizers library", function()
    local cases = read("tokenizer_expected.json")
    assert.equal(10, #cases)
    for _, case in ipairs(cases) do
      assert.same(case[2], tokenizer:encode(case[1], 77), case[1])
    end
  end)

  it("reads merges in the older form too, and no other kind of tokenizer", function()
    local merges = tables.map(content.model.merges, function(pair)
      return table.concat(pair, " ")
    end)
    local older = { model = tables.merge(content.model, { merges = merges }) }
    assert.same(Tokenizer.vocabulary(content), Tokenizer.vocabulary(older))
    assert.is_nil(Tokenizer.vocabulary { model = { type = "Unigram", vocab = {} } })
  end)

  it("ends with its one end token, whatever the text", function()
    local last = content.model.vocab["<|endoftext|>"]
    for _, text in ipairs { ("a"):rep(1 << 20), "<|endoftext|> dog" } do
      local ids = tokenizer:encode(text, 77)
      assert.is_true(#ids <= 77)
      assert.equal(last, table.remove(ids))
      assert.is_nil(tables.invert(ids)[last])
    end
  end)
end)
