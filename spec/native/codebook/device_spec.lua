-- The back end and the choice of device, on the simulated card of gpu/check/simulator.c.
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local build = os.getenv("MOONREEL_BUILD") or "build/release"
local simulated = ("%s/%s/simulated"):format(support.root, build)

-- `settings` are NAME=VALUE words. `folder` holds the copy of the module to load.
local function run(settings, command, folder)
  local preload = "package.preload['moonreel.native.codebook'] = "
    .. "assert(package.loadlib(%q, 'luaopen_moonreel_native_codebook'))"
  local words = {
    "env",
    "LD_PRELOAD=" .. (os.getenv("LD_PRELOAD") or ""),
    "LD_LIBRARY_PATH=" .. simulated,
    "LUA_INIT_5_4=" .. preload:format((folder or simulated) .. "/codebook.so"),
  }
  tables.extend(words, settings)
  tables.extend(words, command)
  return support.execute(words)
end

local function moonreel(settings, ...)
  return run(settings, { support.root .. "/scripts/moonreel", ... })
end

-- Works on the CPU, then on the device named, and compares. Prints the device that it ends on.
local WORK = [[
  local random = mr.random(1)
  local places, wide, bytes = random:matrix(900, 2), random:matrix(70, 300), {}
  for i = 1, 900 * 20 do
    bytes[i] = random:integer(100)
  end
  local descriptors = mr.matrix.from_bytes(string.char(table.unpack(bytes)), "u8", 900, 20)
  local function work()
    local data = mr.codebook.learn(descriptors, { words = 200, iterations = 4 })
    local frames = { descriptors, descriptors:slice(1, 7) }
    local points = { places, places:slice(1, 7) }
    local histograms = mr.codebook.open(data):encode(frames, points, { type = "f32" })
    return data.words:bytes(), histograms, mr.codebook.chi2(wide)
  end
  assert(mr.device("cpu") == "auto")
  local words, histograms, distances = work()
  assert(mr.device(...) == "cpu")
  local new_words, new_histograms, new_distances = work()
  assert(new_words == words)
  local function error_of(expected, got)
    local sum, total, values = 0, 0, got:values()
    for i, value in ipairs(expected:values()) do
      sum, total = sum + math.abs(value - values[i]), total + value
    end
    return sum / total
  end
  assert(error_of(histograms, new_histograms) < 1e-5 and error_of(distances, new_distances) < 1e-5)
  io.open(arg[2], "wb"):write(new_histograms:bytes()):close()
  print(mr.device())
]]

-- Returns the device at the end with its reason, the warnings, and the histograms' bytes.
local function work(choice, ...)
  local script, saved = support.write("work.lua", WORK), support.path("histograms")
  local output, errors, status = moonreel({ ... }, "run", script, choice, saved)
  assert.equal(0, status, errors)
  return output, errors, support.read(saved)
end

local function takeover(problem)
  return ("warning: %s; the CPU takes over, and nothing is lost\n"):format(problem)
end

describe("the CUDA back end, simulated,", function()
  it("agrees with the reference on odd sizes and extreme values", function()
    local output, errors, status = run({}, { simulated .. "/gpu-check", "--small" })
    assert.equal(0, status, output .. errors)
    assert.matches("assign 3 x 65536 words x 5: ok", output, 1, true)
  end)

  it("fails that check if one product is off by one", function()
    local output, _, status = run({ "SIMULATED_SKEW=1" }, { simulated .. "/gpu-check", "--small" })
    assert.equal(1, status)
    assert.matches("its nearest words differ", output, 1, true)
  end)

  it("learns the CPU's codebook, and pools to the same bits however it tiles", function()
    local output, errors, histograms = work("cuda")
    assert.same({ "cuda\tSimulated card agrees with the CPU\n", "" }, { output, errors })
    local small = { work("auto", "SIMULATED_FREE=400000", "SIMULATED_MEMORY=400000") }
    assert.same({ output, "" }, { small[1], small[2] })
    assert.is_true(histograms == small[3])
  end)
end)

describe("the choice of device", function()
  it("quietly falls to the CPU without a card", function()
    local output, errors = work("auto", "SIMULATED_INIT=100")
    assert.same({ "cpu\tthe NVIDIA driver sees no card\n", "" }, { output, errors })
  end)

  it("warns once of a driver that does not start, or a card that computes wrongly", function()
    for setting, problem in pairs {
      ["SIMULATED_INIT=803"] = "the NVIDIA driver did not start (CUDA error 803)",
      ["SIMULATED_SKEW=100000"] = "Simulated card: its nearest words differ from the CPU's",
      ["SIMULATED_MEMORY=1000"] = "Simulated card: out of memory",
    } do
      local output, errors = work("auto", setting)
      assert.same({ "cpu\t" .. problem .. "\n", takeover(problem) }, { output, errors })
    end
  end)

  it("loses nothing when the card fails midway", function()
    -- Choosing cuda succeeds only if the quick check has passed, so these faults come after it.
    for fault = 81, 111, 6 do
      local _, errors = work("cuda", "SIMULATED_FAULT=" .. fault)
      assert.equal(takeover("Simulated card: a fault"), errors)
    end
  end)

  it("loses nothing when card memory runs out midway", function()
    local _, errors = work("cuda", "SIMULATED_FREE=4000000", "SIMULATED_MEMORY=1000000")
    assert.equal(takeover("Simulated card: out of memory"), errors)
  end)

  it("refuses cuda without a usable card, before any work", function()
    local collection = support.path("never.reel")
    local _, errors, status =
      moonreel({ "SIMULATED_INIT=34" }, "index", collection, support.root, "--device", "cuda")
    assert.equal(1, status)
    assert.matches("^moonreel: cannot use the device cuda: no NVIDIA driver is installed", errors)
    assert.is_nil(io.open(collection))
  end)

  it("suggests the nearest name", function()
    support.raises("cuda", require("moonreel").device, "cudda")
    local _, errors, status = support.moonreel("index", "x", "--device", "cpuu")
    assert.equal(2, status)
    assert.matches("did you mean 'cpu'", errors, 1, true)
  end)

  it("is explained by info", function()
    assert.matches("\ndevice cuda: Simulated card agrees", (moonreel({}, "info")), 1, true)
    local copy = support.write("codebook.so", support.read(simulated .. "/codebook.so"))
    local output = run({}, { support.root .. "/scripts/moonreel", "info" }, copy:match("(.*)/"))
    assert.matches("\ndevice cpu: moonreel was built without CUDA", output, 1, true)
  end)
end)
