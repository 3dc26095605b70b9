-- Runs StyLua on Lua 5.4 files: lua5.4 scripts/stylua.lua [--check] FILE...
-- conda-forge's StyLua parses Lua 5.1 only. So it formats a copy in which each newer token is
-- swapped for an older one of the same width, and the tokens are swapped back in order.
local lpeg = require("lpeg")
local P, S, C, Cs, Cb, Cg, Cmt = lpeg.P, lpeg.S, lpeg.C, lpeg.Cs, lpeg.Cb, lpeg.Cg, lpeg.Cmt

local STAND_INS = { ["//"] = "..", ["<<"] = "..", [">>"] = "..", ["&"] = "+", ["|"] = "+" }
STAND_INS["~"] = "-"

local closing = Cmt("]" * C(P("=") ^ 0) * "]" * Cb("level"), function(_, _, found, wanted)
  return found == wanted
end)
local long = ("[" * Cg(P("=") ^ 0, "level") * "[" * (1 - closing) ^ 0 * closing) / 0
local function quoted(mark)
  return mark * ("\\" * P(1) + (1 - P(mark))) ^ 0 * mark
end
local untouched = "--" * (long + (1 - P("\n")) ^ 0)
  + long
  + quoted('"')
  + quoted("'")
  + "..."
  + "~="
local operator = P("//") + "<<" + ">>" + ".." + S("&|~+-")

local function change_operators(source, change)
  return Cs((untouched + operator / change + 1) ^ 0):match(source)
end

local function read(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

local function write(path, text)
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
end

local function formatted(source)
  local operators, restored, copy = {}, 0, os.tmpname()
  local disguised = change_operators(source, function(token)
    operators[#operators + 1] = token
    return STAND_INS[token] and " " .. STAND_INS[token] .. " " or token
  end)
  write(copy, (disguised:gsub(" <(c[lo][on]s[et])>", "__%1_")))
  local pipe = assert(io.popen("stylua - <" .. copy))
  local result = pipe:read("a")
  local succeeded = pipe:close()
  os.remove(copy)
  return succeeded
    and change_operators(result:gsub("__(c[lo][on]s[et])_", " <%1>"), function()
      restored = restored + 1
      return operators[restored]
    end)
end

local checking, clean = arg[1] == "--check", true
for index = checking and 2 or 1, #arg do
  local source = read(arg[index])
  local result = formatted(source)
  if not result or (checking and result ~= source) then
    print(
      arg[index] .. (result and ": not formatted; run scripts/lint --fix" or ": cannot be parsed")
    )
    clean = false
  elseif result ~= source then
    write(arg[index], result)
  end
end
os.exit(clean)
