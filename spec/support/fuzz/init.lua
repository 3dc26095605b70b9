-- Runs work that might crash, hang or exhaust memory in a process of its own.
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local fuzz = {}

local SANITIZERS = os.getenv("LD_PRELOAD") or ""

-- Like support.execute, with a deadline and about `megabytes` of memory.
function fuzz.confined(words, megabytes, seconds)
  local command = { "timeout", "-s", "KILL", seconds, "env", "OPENBLAS_NUM_THREADS=1" }
  if SANITIZERS:find("asan") then
    -- ASan reserves terabytes for itself, so here the cap is on each allocation.
    local options = ("%s:max_allocation_size_mb=%d"):format(
      os.getenv("ASAN_OPTIONS"),
      megabytes // 4
    )
    tables.extend(command, { "LD_PRELOAD=" .. SANITIZERS, "ASAN_OPTIONS=" .. options })
  else
    tables.extend(command, { "prlimit", "--data=" .. (megabytes << 20), "env" })
  end
  return support.execute(tables.extend(command, words))
end

-- Runs a program of this folder, and returns the faults that it found, one a line.
-- MOONREEL_FUZZ="20 7 learn" makes 20 times as many trials, with seed 7, on names with "learn".
function fuzz.faults(program)
  local folder, effort = support.path(), tonumber((os.getenv("MOONREEL_FUZZ") or "1"):match("%S+"))
  local script = ("%s/spec/support/fuzz/%s.lua"):format(support.root, program)
  local _, problems, status = fuzz.confined(
    { "MOONREEL_MODELS=" .. folder .. "/models", "lua5.4", script, folder },
    1024,
    300 * effort
  )
  local faults = support.read(folder .. "/faults")
  if status == 0 then return faults end
  local last = support.read(folder .. "/trial"):match("[^\n]*")
  local said = problems:gsub("[^\n]*failed to allocate[^\n]*\n", ""):sub(1, 6000)
  return ("%sended with status %d, at or after %s\n%s"):format(faults, status, last, said)
end

return fuzz
