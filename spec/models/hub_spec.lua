local files = require("moonreel.util.files")
local models = require("spec.support.models")
local mr = require("moonreel")
local onnx = require("spec.support.onnx")
local store = require("moonreel.models.store")
local support = require("spec.support")

describe("downloading a model", function()
  onnx.with_runtime(function()
    local moonreel, server, address = models.isolate(), nil, nil

    setup(function()
      local folder = models.clip { ["onnx/model_fp16.onnx"] = "not wanted" }
      server = assert(io.popen("lua5.4 spec/support/hub.lua " .. support.quote(folder)))
      address = "http://127.0.0.1:" .. server:read("l")
    end)

    teardown(function()
      support.execute { "curl", "--noproxy", "*", address .. "/stop" }
      server:close()
    end)

    local function add(source, token)
      local settings =
        { "HF_ENDPOINT=" .. address, "NO_PROXY=127.0.0.1", "HF_TOKEN=" .. (token or "") }
      return select(2, moonreel(settings[1], settings[2], settings[3], "model", "add", source))
    end

    it("fetches only the files that it needs, and 'clip' stands for the default", function()
      local said, status = add("clip")
      assert.equal(0, status, said)
      local info = mr.models.load("clip").info
      assert.equal("Xenova/clip-vit-base-patch32", info.source)
      assert.same({ "text_model.onnx", "vision_model.onnx" }, files.list(info.folder .. "/onnx"))
      assert.equal(mr.models.add(models.clip()).digest, info.digest)
    end)

    it("leaves nothing behind when it breaks", function()
      for owner, cause in pairs {
        absent = "404.*check the name",
        gated = "HF_TOKEN",
        portal = "not a list of files",
        dropped = "vision_model.onnx: .*bytes",
        short = "cut short",
        long = "longer than",
        altered = "checksum",
      } do
        local said, status = add(owner .. "/colours")
        assert.equal(1, status)
        assert.matches(cause, said)
        assert.same({}, files.list(store.folder()))
      end
    end)

    it("sends the token, and clears away what a killed download left", function()
      files.make_folder(store.folder() .. "/.draft/onnx")
      files.write(store.folder() .. "/.draft/labels.txt", "stale")
      local said, status = add("gated/colours", "open sesame")
      assert.equal(0, status, said)
      assert.same({ "colours" }, files.list(store.folder()))
    end)
  end)
end)
