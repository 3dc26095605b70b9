-- Errors that users read: a plain string with the cause and the fix, and no source position.
local errors = {}

---Raises a formatted message.
---@param format string
---@param ... any
function errors.fail(format, ...)
  error(format:format(...), 0)
end

---Whether a caught error is Ctrl-C, which code that recovers from errors must raise again.
---@param problem any
---@return boolean
function errors.is_interrupt(problem)
  return problem == "interrupted"
end

---Like pcall, but Ctrl-C passes through.
---@param work function
---@param ... any
---@return boolean succeeded
---@return any ...
function errors.try(work, ...)
  local results = table.pack(pcall(work, ...))
  if not results[1] and errors.is_interrupt(results[2]) then error(results[2], 0) end
  return table.unpack(results, 1, results.n)
end

---Edits that turn one word into the other; swapping neighbours is one edit.
---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local older, previous = {}, {}
  for j = 0, #b do
    previous[j] = j
  end
  for i = 1, #a do
    local current = { [0] = i }
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      current[j] = math.min(previous[j] + 1, current[j - 1] + 1, previous[j - 1] + change)
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        current[j] = math.min(current[j], older[j - 2] + 1)
      end
    end
    older, previous = previous, current
  end
  return previous[#b]
end

---The known name that `name` is most likely a misspelling, or the start, of.
---@param name string
---@param known string[]
---@return string?
function errors.nearest(name, known)
  name = name:lower():sub(1, 100)
  local best, fewest = nil, math.max(1, (#name + 1) // 3) + 1
  for _, candidate in ipairs(known) do
    local lower = candidate:lower()
    local edits = edit_distance(name, lower:sub(1, 100))
    if #name >= 3 and lower:sub(1, #name) == name then edits = math.min(edits, 1) end
    if edits < fewest then
      best, fewest = candidate, edits
    end
  end
  return best
end

local MOST_LISTED = 30

---Says that a name is unknown, and suggests the nearest or lists them all.
---@param what string Such as "concept".
---@param name any
---@param known string[]|table<string, any> A list of names, or a table keyed by them.
---@return string
function errors.describe_unknown(what, name, known)
  local names = {}
  for key, value in pairs(known) do
    names[#names + 1] = type(key) == "string" and key or value
  end
  table.sort(names)
  local unknown = ("unknown %s '%s'"):format(what, tostring(name))
  local nearest = errors.nearest(tostring(name), names)
  if nearest then return ("%s; did you mean '%s'?"):format(unknown, nearest) end
  if #names == 0 then return unknown .. " (there are none)" end
  local listed = table.concat(names, ", ", 1, math.min(#names, MOST_LISTED))
  return ("%s (known: %s%s)"):format(unknown, listed, #names > MOST_LISTED and ", ..." or "")
end

---`known[name]`, or an error that suggests the nearest name.
---@generic T
---@param what string
---@param name any
---@param known table<string, T>
---@return T
function errors.lookup(what, name, known)
  local found = known[name]
  if found == nil then error(errors.describe_unknown(what, name, known), 0) end
  return found
end

return errors
