-- Keeps kernel methods within a memory budget. Past it, exact models are trained on parts of the
-- examples, and their mean is the model.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

local budget = {}

local SMALLEST_PART, FEWEST_OF_A_CLASS = 50, 3

---The most examples whose rows and kernel matrices fit.
---@param problem moonreel.Problem
---@param method moonreel.Method
---@param gigabytes number
---@return integer
function budget.capacity(problem, method, gigabytes)
  local channels, a_row, first = #problem.channels, 0, problem.examples:subset { 1 }
  for _, feature in ipairs(first.features) do
    a_row = a_row + #first:values(feature.name):bytes()
  end
  -- A cached matrix for each channel, two more while one is summed, and the method's own.
  local a_pair = 4 * (channels + 2) + method.bytes_a_pair(channels)
  return math.floor((math.sqrt(a_row ^ 2 + 4 * a_pair * gigabytes * 1e9) - a_row) / (2 * a_pair))
end

---The positives and the negatives of each concept, the smallest class first, each shuffled.
---@param problem moonreel.Problem
---@return integer[][]
local function classes_of(problem)
  local order, random = base.sequence(1, problem.count):values(), base.random(problem.seed, 2)
  for i = #order, 2, -1 do
    local other = random:integer(i)
    order[i], order[other] = order[other], order[i]
  end
  local classes, by_concept = {}, problem.labels:transpose()
  for c = 1, by_concept:rows() do
    local labels, members = by_concept:row(c), { [1] = {}, [0] = {}, [-1] = {} }
    for _, i in ipairs(order) do
      table.insert(members[labels[i]], i)
    end
    tables.extend(classes, { members[1], members[-1] })
  end
  local number_of = tables.invert(classes)
  table.sort(classes, function(a, b)
    return #a < #b or #a == #b and number_of[a] < number_of[b]
  end)
  return tables.extend(classes, { order })
end

---Divides the examples into parts of about `capacity`. The rarest classes are in every part, up to
---a quarter of it; the others are dealt out evenly, and no part lacks a class.
---@param problem moonreel.Problem
---@param capacity integer
---@return integer[][] parts Ascending rows.
function budget.divide(problem, capacity)
  local classes, shared, shared_count = classes_of(problem), {}, 0
  for _, members in ipairs(classes) do
    if shared_count + #members > capacity // 4 then break end
    for _, i in ipairs(members) do
      shared_count, shared[i] = shared_count + (shared[i] and 0 or 1), true
    end
  end
  local parts, placed, dealt = {}, tables.merge(shared), 0
  for part = 1, math.ceil((problem.count - shared_count) / (capacity - shared_count)) do
    parts[part] = tables.merge(shared)
  end
  for _, members in ipairs(classes) do
    for _, i in ipairs(members) do
      if not placed[i] then
        parts[dealt % #parts + 1][i], placed[i], dealt = true, true, dealt + 1
      end
    end
  end
  return tables.map(parts, function(part)
    for _, members in ipairs(classes) do
      local present = 0
      for _, i in ipairs(members) do
        present = present + (part[i] and 1 or 0)
        if present == FEWEST_OF_A_CLASS then break end
      end
      for index = 1, present < FEWEST_OF_A_CLASS and math.min(FEWEST_OF_A_CLASS, #members) or 0 do
        part[members[index]] = true
      end
    end
    return tables.keys(part)
  end)
end

---Adds one part's model, times `weight`, to the mean over all the examples.
---@param mean moonreel.Expansion
---@param state moonreel.Expansion
---@param rows integer[]
---@param count integer
---@param weight number
local function add(mean, state, rows, count, weight)
  for c, bias in ipairs(state.bias) do
    mean.bias[c] = (mean.bias[c] or 0) + weight * bias
  end
  for _, term in ipairs(state.terms) do
    local same = tables.filter(mean.terms, function(other)
      return bundle.fingerprint(other.kernel) == bundle.fingerprint(term.kernel)
    end)[1]
    if not same then
      same = { kernel = term.kernel, coefficients = base.filled(count, #state.bias, 0) }
      table.insert(mean.terms, same)
    end
    local spread =
      native.assemble(count, #state.bias, { { values = term.coefficients, rows = rows } }, 0)
    same.coefficients = native.blend({ same.coefficients, spread }, { 1, weight })
  end
end

---Trains on each part in turn. The result keeps the first part's settings, for `describe`.
---@param problem moonreel.Problem
---@param capacity integer
---@param opts table
---@param fit fun(part: moonreel.Problem, opts: table): moonreel.Expansion, moonreel.Matrix?
---@return moonreel.Expansion
---@return moonreel.Matrix held_out Each example's, from one part.
function budget.fit_parts(problem, capacity, opts, fit)
  if capacity < SMALLEST_PART then
    errors.fail(
      "%g GB holds the kernels of only %d examples; raise `memory`",
      opts.memory,
      capacity
    )
  end
  local parts, mean, pieces = budget.divide(problem, capacity), nil, {}
  local note =
    "the kernels of %d examples exceed the memory budget of %g GB: averaging %d %s models of about %d examples"
  log.note(note, problem.count, opts.memory, #parts, opts.method, #parts[1])
  for _, rows in ipairs(parts) do
    local state, held_out = fit(problem:detached(rows), opts)
    mean = mean or tables.merge(state, { terms = {}, bias = {}, parts = #parts, sparse = true })
    add(mean, state, rows, problem.count, 1 / #parts)
    pieces[#pieces + 1] = held_out and { values = held_out, rows = rows }
    collectgarbage()
  end
  return mean, native.assemble(problem.count, problem.labels:cols(), pieces)
end

return budget
