-- The frame of a fuzzing program. Loading it moves the process into its scratch folder.
local lfs = require("lfs")

local root = lfs.currentdir()
for _, kind in ipairs { "path", "cpath" } do
  package[kind] = (";" .. package[kind]):gsub(";%./", function()
    return ";" .. root .. "/"
  end)
end

local base = require("moonreel.native.base")
require("spec.support") -- while its root is still the current folder

local trials = {}

local effort, seed, only = (os.getenv("MOONREEL_FUZZ") or "1"):match("(%S+)%s*(%S*)%s*(%S*)")
local current = assert(io.open(arg[1] .. "/trial", "w"))
local faults, reported = assert(io.open(arg[1] .. "/faults", "w")), {}
assert(lfs.mkdir(arg[1] .. "/work") and lfs.chdir(arg[1] .. "/work"))
base.threads(2)

-- Whether this run covers that name.
function trials.wanted(name)
  return name:find(only, 1, true) ~= nil
end

-- Each name has its own numbers, so that a fault can be repeated alone.
function trials.random(name)
  return base.random(tonumber(seed) or 1, tonumber(base.digest(name):sub(1, 8), 16))
end

function trials.count(usual)
  return math.ceil(usual * tonumber(effort))
end

-- Reports a fault once, however many trials meet it.
function trials.fault(key, text)
  if reported[key] then return end
  reported[key] = true
  faults:write((text:gsub("[^ -~]", "?")), "\n"):flush()
end

local function no_programs()
  error("a trial starts no programs", 0)
end

-- Like pcall, after leaving the trial's description where it outlives a crash.
-- From the first trial on no program is started, so none can download or submit anything.
function trials.call(description, work, ...)
  rawset(io, "popen", no_programs)
  rawset(os, "execute", no_programs)
  current:seek("set")
  current:write(description, "\n"):flush()
  return pcall(work, ...)
end

-- Messages for users have no source position; Lua's own errors in our code do.
function trials.is_internal(problem)
  return type(problem) ~= "string"
    or problem:find("%.lua:%d+: ") and not problem:find("^[^:]*/spec/")
    or problem:find("attempt to ")
    or problem:find("stack overflow")
end

return trials
