-- Tab completion. It follows fields, but never calls a function that the user has typed.
local files = require("moonreel.util.files")
local members = require("moonreel.repl.members")
local tables = require("moonreel.util.tables")

---The start of the text of a string that is still open at the end of the line.
---@param line string
---@return integer? start
local function open_string(line)
  local start, quote
  for at, mark in line:gsub("\\.", "  "):gmatch("()([\"'])") do
    if not quote then
      start, quote = at + 1, mark
    elseif mark == quote then
      start, quote = nil, nil
    end
  end
  return start
end

---@param env table
---@param chain string Such as "mr.search".
---@return any
local function value_of(env, chain)
  local value = env
  for name in chain:gmatch("[^.]+") do
    value = value[name]
  end
  return value
end

---@param typed string
---@return string[]
local function paths(typed)
  local folder = typed:match("^.*/") or ""
  return tables.map(files.kind(folder .. ".") and files.list(folder .. ".") or {}, function(name)
    local is_folder = files.kind(folder .. name) == "directory" and not name:find("%.reel$")
    return folder .. name .. (is_folder and "/" or "")
  end)
end

---@param collection moonreel.Collection?
---@param what "concepts"|"features"
---@return string[]
local function names_in(collection, what)
  return tables.map(collection and collection[what](collection) or {}, function(found)
    return type(found) == "string" and found or found.name
  end)
end

---What a string may hold, judging by the word before it.
---@param env table
---@param before string The line up to the quote.
---@param typed string
---@return string[]
local function string_choices(env, before, typed)
  local code = before:gsub('%b""', ""):gsub("%b''", ""):gsub("[%s,({=]*$", "")
  local word, owner = code:match("[%w_]*$"), code:match("([%a_][%w_.]*):[%w_]+$")
  local collection = owner and value_of(env, owner) or env.c
  if word:find("concept") then return names_in(collection, "concepts") end
  if word:find("feature") then return names_in(collection, "features") end
  if word:find("measure") then
    return tables.pluck(require("moonreel.eval.catalogue").families, 1)
  end
  return paths(typed)
end

---What may follow the code before a name.
---@param env table
---@param before string
---@return string[]
local function name_choices(env, before)
  local chain, operator = before:match("([%a_][%w_.]*)([.:])$")
  if before:find("[)}\"']:$") then -- nearly every call that is followed by a method gives Scores
    return members.names(require("moonreel.scores").from_table {})
  elseif not chain or before:find("%.%.$") then
    return members.names(env)
  end
  local value = value_of(env, chain)
  return tables.filter(members.names(value), function(name)
    return operator == "." or type(value[name]) == "function"
  end)
end

---The replacements for line[from..to], which is the word as readline sees it.
---@param env table
---@param line string
---@param from integer
---@param to integer
---@return string[]
return function(env, line, from, to)
  line = line:sub(1, to)
  local quoted = open_string(line)
  local start = quoted or line:find("[%w_]*$")
  local before, typed = line:sub(1, start - 1), line:sub(start --[[@as integer]])
  local choices = quoted and string_choices(env, before:sub(1, -2), typed)
    or name_choices(env, before)
  local matches = tables.filter(choices, function(choice)
    return choice:sub(1, #typed) == typed and not choice:find("%c")
  end)
  if quoted and #matches == 1 and not matches[1]:find("/$") then
    matches[1] = matches[1] .. before:sub(-1)
  end
  return tables.map(matches, function(match)
    return (before .. match):sub(from)
  end)
end
