local base = require("moonreel.native.base")
local learn = require("moonreel.native.learn")
local onnx = require("spec.support.onnx")
local support = require("spec.support")

describe("a graph", function()
  onnx.with_runtime(function()
    local native = require("moonreel.native.onnx")
    local weights, rows = base.random(1):matrix(5, 3), base.random(2):matrix(9, 5)
    local bytes = onnx.model {
      onnx.input("x", "f32", { "n", 5 }),
      onnx.constant("w", "f32", { 5, 3 }, weights:values()),
      onnx.node("MatMul", { "x", "w" }, "y"),
      onnx.output("y"),
    }
    local path = support.write("product.onnx", bytes)
    local function batch(first, last)
      return { { "x", "f32", { last - first + 1, 5 }, rows:slice(first, last) } }
    end

    it("lists its ports, and gives the same product on any number of threads", function()
      local graph <close> = native.open(path)
      assert.same({ { name = "x", type = "f32", shape = { -1, 5 } } }, (graph:ports()))
      local function run()
        return graph:run({ batch(1, 4), batch(5, 5), batch(6, 9) }, "y", 3)
      end
      local values, shape = support.with_threads(3, run)
      support.assert_close(learn.product(rows, weights), values, 1e-5)
      assert.same({ 4, 3 }, shape)
      assert.is_true(values == support.with_threads(1, run))
    end)

    it("refuses wrong feeds, and use after closing", function()
      local graph = native.open(path)
      local function refuses(text, feed, output, width)
        support.raises(text, graph.run, graph, { { feed } }, output or "y", width or 3)
      end
      refuses("do not fill", { "x", "f32", { 10, 5 }, rows })
      refuses("do not fill", { "x", "f32", { -9, -5 }, rows })
      refuses("x", { "x", "f32", { 5, 9 }, rows })
      refuses("z", { "z", "f32", { 9, 5 }, rows })
      refuses("type", { "x", "i64", { 9, 5 }, rows:astype("i32") })
      refuses("a feed is", 5)
      refuses("nothing", batch(1, 2)[1], "nothing")
      refuses("does not hold", batch(1, 2)[1], "y", 4)
      graph:close()
      graph:close()
      refuses("closed", batch(1, 2)[1])
    end)

    it("refuses a file that is missing, empty or cut short", function()
      support.raises("absent.onnx", native.open, support.path("absent.onnx"))
      for _, length in ipairs { 0, 7, #bytes // 2 } do
        assert.is_false((pcall(native.open, support.write("cut.onnx", bytes:sub(1, length)))))
      end
    end)
  end)
end)
