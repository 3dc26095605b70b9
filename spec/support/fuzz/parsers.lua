-- Feeds each of our parsers damaged files, and uses what it accepts.
local trials = require("spec.support.fuzz.trials")

local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local files = require("moonreel.util.files")
local mr = require("moonreel")
local samples = require("spec.support.fuzz.samples")
local spoil = require("spec.support.fuzz.spoil")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

require("spec.support.fuzz.tour")()
local c, pictures = mr.open("c.reel"), mr.open("pictures.reel")

-- No slash, so that no file comes to name a path outside the scratch folder.
-- stylua: ignore
local TOKENS = {
  "", " ", "\t", "\n", "\r", '"', ",", ";", ":", "#", "<", ">", "&", "{", "[", "(", "%", "\\", "\0",
  "\xFF", "\xC3", "\u{FEFF}", "\u{A0}", "-", ".", "0", "-1", "0x10", "1e39", "1e999", "nan", "inf",
  "2147483648", "9223372036854775807", ("9"):rep(400), "&#x7FFFFFFFF;", "null",
}

local function damaged(random, bytes)
  for _ = 1, spoil.pick(random, { 1, 1, 2, 4 }) do
    local at, way = random:integer(#bytes + 1), random:integer(8)
    local before, after, token = bytes:sub(1, at - 1), bytes:sub(at), spoil.pick(random, TOKENS)
    if way <= 3 then -- in place of a word or a number
      bytes = before:gsub("[%w.]?[%w.]?[%w.]?$", "") .. token .. after:gsub("^[%w.]*", "")
    elseif way == 4 then
      bytes = before .. token .. after
    elseif way == 5 then
      bytes = before .. after:sub(spoil.pick(random, { 2, 5, 20, #after + 1 }))
    elseif way == 6 then
      bytes = before .. after:sub(1, random:integer(60)) .. after
    elseif way == 7 then
      bytes = before .. string.char(random:integer(256) - 1):gsub("/", "") .. after:sub(2)
    else -- a long run shows time that is quadratic
      local run = random:integer(2) == 1 and token:sub(1, 2) or after:sub(1, random:integer(2))
      bytes = before .. run:rep(math.min(trials.count(2000), 40000)) .. after
    end
  end
  return bytes
end

-- Runs `work` in a transaction that is then undone, so that every trial meets the same collection.
local function undone(collection, work)
  local _, problem = pcall(collection.change, collection, function()
    work()
    error("undone", 0)
  end)
  if problem ~= "undone" then error(problem, 0) end
end

local function importer(method, ...)
  local rest = { ... }
  return function(path)
    undone(c, function()
      c[method](c, path, table.unpack(rest))
    end)
  end
end

local READERS = {
  run = function(path)
    mr.eval.evaluate(mr.read_run(path), { ["1"] = { s1 = 1 } })
  end,
  qrels = function(path)
    mr.eval.evaluate({ ["1"] = { s1 = 2, s2 = 1 } }, mr.read_qrels(path))
  end,
  letor = mr.learn.read_letor,
  libsvm = require("moonreel.index.libsvm_text").read,
  ids = function(path)
    require("moonreel.index.exchange").rows_and_shots(c, base.filled(2, 1, 0), path, error)
  end,
  topics = mr.read_topics,
  labels = function(path)
    require("moonreel.concepts.labels").read(c, path)
  end,
  cues = mr.text.read,
  said = importer("import_transcripts"),
  documents = mr.text.index,
  shots = require("moonreel.index.reference"),
  scores = importer("import_scores"),
  matrix = function(path)
    mr.matrix.load(path):first_nonfinite()
  end,
}
samples["matrix.npy"] = support.read("m.npy")

local function write(path, bytes)
  assert(io.open(path, "wb")):write(bytes):close()
end

for _, name in ipairs(tables.filter(tables.keys(samples), trials.wanted)) do
  local random, read, path = trials.random(name), READERS[name:match("%l+")], "damaged-" .. name
  write(path, samples[name])
  read(path)
  for trial = 1, trials.count(150) do
    local description = ("%s, trial %d"):format(name, trial)
    write(path, damaged(random, samples[name]))
    local done, problem = trials.call(description, read, path)
    if not done and trials.is_internal(problem) then
      trials.fault(tostring(problem):match("%S*"), description .. ": " .. tostring(problem))
    end
  end
end

-- What a bundle says may be refused when it is used, in any words, but nothing may crash.
local function use_model(path)
  mr.learn.load(path):score(base.filled(2, 3, 0.5))
end

local BUNDLES = {
  ["ranker.model"] = function(path)
    mr.learn.load(path):score({ { 1, 2 }, { 2, 1 } }, { 1, 1 })
  end,
  ["text.index"] = function(path)
    local index = mr.text.load(path)
    index:search('"big dogs" cat', { expand = 2 }):ranking()
    index:complete("d")
  end,
  ["fusion.bin"] = function(path)
    mr.search.load(path)(c, "dog"):ranking(3)
  end,
  ["segmenter.bin"] = function(path)
    mr.audio.load(path):segment("clip.mkv")
  end,
  ["c.lexicon"] = importer("import_lexicon", { prefix = "new-" }),
  ["books.bin"] = function(path)
    undone(pictures, function()
      pictures:index(nil, { codebooks = path })
    end)
  end,
}
for _, name in ipairs(files.list(".")) do
  BUNDLES[name] = BUNDLES[name] or name:find("%.model$") and use_model or nil
end

local HEADER = "<c8I4I4c16"

-- The outline is damaged, and its checksum then made good.
local function with_damaged_outline(random, bytes)
  local magic, version, size, _, start = HEADER:unpack(bytes)
  local at = random:integer(size)
  local outline = bytes:sub(start, start + size - 1)
  local byte = string.char(spoil.pick(random, { 0, 1, 2, 127, 255, ("m"):byte(), ("t"):byte() }))
  outline = outline:sub(1, at - 1) .. byte .. outline:sub(at + 1)
  return HEADER:pack(magic, version, size, base.digest(outline))
    .. outline
    .. bytes:sub(start + size)
end

base.sync = function() end -- thousands of small files need not reach the disk
for _, name in ipairs(tables.filter(tables.keys(BUNDLES), trials.wanted)) do
  local random, bytes = trials.random(name), support.read(name)
  local kind = string.unpack("<s4", bytes, HEADER:packsize() + 16)
  local content = { bundle.load(name, kind) }
  BUNDLES[name](name)
  for trial = 1, trials.count(100) do
    local lies, what = spoil.one(random, content, { objects = {}, depth = 12 })
    if trial % 2 == 1 then
      lies, what = spoil.matrices(random, content, trial % 8 ~= 1)
    end
    if trial % 6 == 0 or not pcall(bundle.save, "damaged", kind, lies[1]) then
      what = "a damaged outline"
      write("damaged", with_damaged_outline(random, bytes))
    end
    trials.call(("%s, trial %d: %s"):format(name, trial, what), BUNDLES[name], "damaged")
    os.remove("damaged") -- while it is mapped, it must not be written over
  end
end
