-- Runs the files in cases/. Each returns a function that calls `compare` once for each size.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local json = require("dkjson")
local log = require("moonreel.util.log")
local peer = require("bench.peer")

local folder = files.parent(arg[0])
local known = {}
for _, file in ipairs(files.list(folder .. "/cases")) do
  known[#known + 1] = file:match("^(.*)%.lua$")
end

local parser = require("argparse")("scripts/bench", "Times moonreel beside its peers.")
parser:argument("names", "Default: all of " .. table.concat(known, ", ")):args("*")
parser:flag("--json", "Print one JSON object a line.")
parser:option("--threads", "Threads for both sides (default: all cores)."):convert(tonumber)
local args = parser:parse()
base.threads(args.threads)
log.redirect(function() end)

local function median(values)
  table.sort(values)
  return values[(#values + 1) // 2]
end

-- Work that takes microseconds is repeated, so that the clock and wake-ups do not matter.
local SHORTEST_SAMPLE = 0.05
local function repeats_for(seconds)
  return math.max(1, math.min(1000, math.floor(SHORTEST_SAMPLE / seconds)))
end

local function time_ours(case, repeats)
  collectgarbage()
  local started, result = base.clock(), nil
  for _ = 1, repeats do
    result = case.ours()
  end
  return (base.clock() - started) / repeats, result
end

local function report(row)
  if args.json then
    print(json.encode(row, { keyorder = { "name", "peer", "size", "ours_s", "peer_s", "ratio" } }))
  else
    local line = "%-18s %-34s ours %10.3f ms  peer %10.3f ms  %7.2fx  %d thread(s), %s"
    local ours, theirs = row.ours_s * 1e3, row.peer_s * 1e3
    print(line:format(row.name, row.size, ours, theirs, row.ratio, row.threads, row.peer))
  end
  io.stdout:flush()
end

-- case.peer     the peer's name
-- case.size     this input, in words
-- case.inputs   keyword arguments of `prepare` in peers/NAME.py; matrices arrive as arrays
-- case.ours     does the work and returns its result
-- case.agree    gets our result and the peer's, and raises unless they agree
-- case.threads  for both sides, where the peer can use only so many
-- case.rounds   timed turns of each side (default 5)
-- case.slow     the peer takes so long that its first turn is its only one
local function compare(name, case)
  local previous = base.threads(case.threads)
  local other <close> = peer.start(folder .. "/peers", name, case.inputs, base.threads())
  local our_first, our_result = time_ours(case, 1)
  local their_first, their_result = other:result()
  case.agree(our_result, their_result)
  local ours, theirs = {}, {}
  for round = 1, case.rounds or 5 do
    ours[round] = time_ours(case, repeats_for(our_first))
    theirs[round] = case.slow and their_first or other:time(repeats_for(their_first))
  end
  local row = { name = name, peer = case.peer, size = case.size, threads = base.threads(previous) }
  row.ours_s, row.peer_s = median(ours), median(theirs)
  row.ratio = row.peer_s / row.ours_s
  report(row)
end

local failed = false
for _, name in ipairs(#args.names > 0 and args.names or known) do
  local scratch = files.temporary_folder()
  local ran, problem = pcall(function()
    local path = ("%s/cases/%s.lua"):format(folder, name)
    if not files.kind(path) then error(errors.describe_unknown("benchmark", name, known), 0) end
    dofile(path)(function(case)
      compare(name, case)
    end, scratch)
  end)
  files.remove(scratch)
  if not ran then io.stderr:write(name, ": ", tostring(problem), "\n") end
  failed = failed or not ran
end
os.exit(not failed, true)
