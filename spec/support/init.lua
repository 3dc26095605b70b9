-- What specs share.
local assert = require("luassert")
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")

local support = {}

support.root = base.realpath(".")

local scratch = files.temporary_folder()
local made = 0
support.cleanup = setmetatable({}, {
  __gc = function()
    files.remove(scratch)
  end,
})

-- A path in a new empty folder, which is removed when the specs end.
function support.path(name)
  made = made + 1
  local folder = ("%s/%d"):format(scratch, made)
  files.make_folder(folder)
  return name and folder .. "/" .. name or folder
end

function support.write(name, content)
  local path = support.path(name)
  local file <close> = assert(io.open(path, "wb"))
  file:write(content)
  return path
end

function support.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

function support.quote(word)
  return "'" .. tostring(word):gsub("'", "'\\''") .. "'"
end

-- Runs a program, given as a list of words. Returns its output, its errors and its exit status.
function support.execute(words)
  local quoted, errors = {}, support.path("stderr")
  for index, word in ipairs(words) do
    quoted[index] = support.quote(word)
  end
  -- The sanitizers' runtime is for our own code, not for tools such as ffmpeg.
  local ours = words[1]:find("moonreel$") or words[1]:find("^lua")
  local command = (ours and "" or "LD_PRELOAD= ") .. table.concat(quoted, " ")
  local pipe = assert(io.popen(command .. " </dev/null 2>" .. errors))
  local output = pipe:read("a")
  local _, how, status = pipe:close()
  return output, support.read(errors), how == "exit" and status or 128 + status
end

function support.moonreel(...)
  return support.execute { support.root .. "/scripts/moonreel", ... }
end

-- Calls `define(folder)` to define specs on a real data set, or reports them as skipped.
function support.with_data(name, define)
  local data = os.getenv("MOONREEL_DATA")
  if data and files.kind(data .. "/" .. name) then return define(data .. "/" .. name) end
  require("busted").pending(("needs %s in MOONREEL_DATA"):format(name))
end

-- Calls `check(name)` under each kernel variant that this processor runs, "plain" first.
function support.each_variant(check)
  local _ <close> = setmetatable({}, {
    __close = function()
      base.use_variant()
    end,
  })
  for _, name in ipairs(base.variants()) do
    base.use_variant(name)
    check(name)
  end
end

function support.with_threads(count, work)
  local previous = base.threads(count)
  local _ <close> = setmetatable({}, {
    __close = function()
      base.threads(previous)
    end,
  })
  return work()
end

-- Returns the notes and warnings that `work` logs, as one string, then its results.
function support.logged(work)
  local lines = {}
  local previous = log.redirect(function(_, text)
    lines[#lines + 1] = text
  end)
  local results = table.pack(pcall(work))
  log.redirect(previous)
  if not results[1] then error(results[2], 0) end
  return table.concat(lines, "\n"), table.unpack(results, 2, results.n)
end

-- Asserts that `work` raises a message containing `text`, taken literally.
function support.raises(text, work, ...)
  local succeeded, problem = pcall(work, ...)
  assert.is_false(succeeded, "expected an error containing: " .. text)
  assert.matches(text, tostring(problem), 1, true)
end

-- Asserts that two matrices or lists of numbers differ nowhere by more than `tolerance`.
function support.assert_close(expected, actual, tolerance)
  expected = type(expected) == "userdata" and expected:values() or expected
  actual = type(actual) == "userdata" and actual:values() or actual
  assert.equal(#expected, #actual)
  for index, value in ipairs(expected) do
    local close = math.abs(value - actual[index]) <= tolerance
    if not close then assert.near(value, actual[index], tolerance, "at value " .. index) end
  end
end

-- Specs stay quiet; `logged` shows what was said.
log.redirect(function() end)

return support
