-- An SVM trained on the spot. Its kernel is a weighted sum of one RBF kernel for each feature's
-- compact embedding. A large collection is scanned once, and only its head gets the exact sum.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local example_rows = require("moonreel.index.examples")
local features_for = require("moonreel.search.features").needed
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local rank = require("moonreel.native.rank")
local scores = require("moonreel.scores")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---@class moonreel.ClassifyOptions
---@field feature? string|string[] Default: the collection's strongest kind of feature.
---@field negatives? integer Random shots fill the negatives up to this many (default 200).
---@field seed? integer Of that sample (default 1).
---@field cost? number The SVM's C (default 1).
---@field gamma? number The kernel's width, in units of 1 / mean distance (default 0.5).
---@field depth? integer In a large collection, scores below this rank are estimates (default 1000).

local OPTIONS = {
  feature = { "string|table" },
  negatives = { "integer", default = 200, min = 0, max = 10000 },
  seed = { "integer", default = 1 },
  cost = { "number", default = 1, min = 1e-6, max = 1e6 },
  gamma = { "number", default = 0.5, min = 1e-3, max = 100 },
  depth = { "integer", default = 1000, min = 1, max = 1 << 30 },
}

local BAGS, HEAD_PER_RESULT, EXACT_UP_TO, BLOCK_ROWS, MOST_EXAMPLES = 5, 3, 10000, 1024, 10000

---One feature's share of the machine.
---@class moonreel.MachinePart
---@field compact moonreel.Compact
---@field codes moonreel.Matrix Of the training examples, as floats.
---@field weight number
---@field gamma number

---@class moonreel.Machine
---@field parts moonreel.MachinePart[]
---@field alphas moonreel.Matrix
---@field bias number
---@field random integer[] The positions of the random negatives.
---@field corrections number[] What each of them gains by being scored without itself.

---@param features moonreel.Feature[]
---@param positions? moonreel.Indices Default: all.
---@return moonreel.Matrix
local function having(features, positions)
  for _, feature in ipairs(features) do
    positions = feature:positions(positions)
  end
  return positions --[[@as moonreel.Matrix]]
end

---@param features moonreel.Feature[]
---@param marked integer[]
---@param count integer
---@param seed integer
---@return integer[]
local function random_shots(features, marked, count, seed)
  local present, is_marked = features[1]:positions(), tables.invert(marked)
  local random = base.random(seed)
  local drawn =
    present:take(random:sample(present:rows(), math.min(present:rows(), count + #marked)))
  local free = tables.filter(having(features, drawn):values(), function(position)
    return not is_marked[position]
  end)
  return tables.map(random:sample(#free, math.min(#free, count)):values(), function(index)
    return free[index]
  end)
end

---A random shot may well be relevant. So each is left out of one bag, whose machine then scores it.
---@param positives integer
---@param negatives integer
---@param random integer
---@return moonreel.Matrix labels A column for each bag.
local function bagged_labels(positives, negatives, random)
  local bags, rows = random >= BAGS and BAGS or 1, {}
  for row = 1, positives + negatives + random do
    rows[row] = base.filled(1, bags, row <= positives and 1 or -1):values()
    if bags > 1 and row > positives + negatives then rows[row][row % bags + 1] = 0 end
  end
  return base.matrix(rows, "i8")
end

---@param parts moonreel.MachinePart[]
---@param gamma number
---@return moonreel.Matrix kernel
local function fit_widths(parts, gamma)
  return native.blend(
    tables.map(parts, function(part)
      local distances = native.squared_distances(part.codes)
      part.gamma = gamma * kernels.scale(kernels.kind("rbf"), distances)
      return native.blend({ distances }, { -part.gamma }, { exponential = true })
    end),
    tables.pluck(parts, "weight")
  )
end

---Adds `changes` where there are any. Unlike `+`, it gives no score to a shot that has none.
---@param found moonreel.Scores
---@param changes moonreel.Scores
---@return moonreel.Scores
local function adjusted(found, changes)
  return rank.combine("add", found, changes, nil, 0)
end

---The mean of the bags' machines.
---@param parts moonreel.MachinePart[]
---@param labels moonreel.Matrix
---@param random integer[] The last examples.
---@param opts table
---@return moonreel.Machine
local function train(parts, labels, random, opts)
  local kernel, bags = fit_widths(parts, opts.gamma), labels:cols()
  local costs, mean = base.filled(1, bags, opts.cost):values(), base.filled(bags, 1, 1 / bags)
  local by_bag, biases = native.svm_train(kernel, labels, costs, { balanced = true })
  local decisions = native.affine(native.product(kernel, by_bag), base.filled(1, bags, 1), biases)
  local averaged, corrections = native.product(decisions, mean), {}
  for index = 1, #random do
    local row = labels:rows() - #random + index
    corrections[index] = decisions:get(row, row % bags + 1) - averaged:get(row)
  end
  local alphas = native.product(by_bag, mean)
  local support = native.nonzero_rows(alphas)
  for _, part in ipairs(parts) do
    part.codes = part.codes:take(support)
  end
  return {
    parts = parts,
    alphas = alphas:take(support),
    bias = native.product(base.matrix(biases), mean):get(1),
    random = random,
    corrections = corrections,
  }
end

---@param items moonreel.Items
---@param machine moonreel.Machine
---@param positions moonreel.Matrix
---@return moonreel.Scores
local function exact_decisions(items, machine, positions)
  local parts, sums = machine.parts, {}
  for first = 1, positions:rows(), BLOCK_ROWS do
    local some = positions:slice(first, math.min(first + BLOCK_ROWS - 1, positions:rows()))
    local by_part = tables.map(parts, function(part)
      local distances = native.squared_distances(part.compact:rows(some):astype("f32"), part.codes)
      local kernel = native.blend({ distances }, { -part.gamma }, { exponential = true })
      return native.product(kernel, machine.alphas)
    end)
    sums[#sums + 1] = native.blend(by_part, tables.pluck(parts, "weight"))
  end
  local found = scores.sparse(items, positions, #sums > 0 and base.stack(sums) or positions)
  local corrections = scores.sparse(items, machine.random, machine.corrections)
  return adjusted(found + machine.bias, corrections)
end

---The sum to first order, for every shot; csrc/nearest/slope.h has the formula.
---@param items moonreel.Items
---@param part moonreel.MachinePart
---@param alphas moonreel.Matrix
---@return moonreel.Scores
local function estimated_sums(items, part, alphas)
  local norms = native.squared_distances(part.codes, base.filled(1, part.codes:cols(), 0))
  local offset, factors = 0, {}
  for index, norm in ipairs(norms:values()) do
    local damped = part.weight * alphas:get(index) * math.exp(-part.gamma * norm)
    offset, factors[index] = offset + damped, 2 * part.gamma * damped
  end
  local slope = native.product(base.matrix(factors), part.codes)
  local values = store.scan_slope(part.compact.blocks, slope, offset, part.gamma)
  return scores.sparse(items, part.compact.positions, values)
end

---@param c moonreel.Collection
---@param features moonreel.Feature[]
---@param machine moonreel.Machine
---@param depth integer
---@return moonreel.Scores
local function decide(c, features, machine, depth)
  local items, head_size = c:items(), HEAD_PER_RESULT * depth
  if features[1]:positions():rows() <= math.max(head_size, EXACT_UP_TO) then
    return exact_decisions(items, machine, having(features))
  end
  local estimate
  for _, part in ipairs(machine.parts) do
    local own = estimated_sums(items, part, machine.alphas)
    estimate = estimate and rank.combine("add", estimate, own) or own
  end
  local head, estimates = estimate:positions(head_size)
  if head:rows() == 0 then return estimate end
  local exact = exact_decisions(items, machine, head)
  -- The tail is shifted to start where the `depth` best of the head end.
  local edge, level = estimates:get(head:rows()), exact:top(depth):range()
  return adjusted(estimate:min(edge) + (level - edge), exact - level)
end

---@param c moonreel.Collection
---@param features moonreel.Feature[]
---@param negatives? (string|moonreel.Shot)[]
---@param positives integer[]
---@return integer[] positions Less the positives, and those that lack a feature.
local function marked_negatives(c, features, negatives, positives)
  local listed = options.value("classify", "the negatives", negatives, { "table", default = {} })
  local positions = c.db:reading(tables.map, listed, function(shot)
    return c:shot(type(shot) == "table" and shot.id or shot).position
  end)
  local is_positive = tables.invert(positives)
  return tables.filter(having(features, positions):values(), function(position)
    return not is_positive[position]
  end)
end

---Ranks shots by an SVM's decision value: about 1 for the positives and -1 for the negatives.
---@param c moonreel.Collection
---@param positives moonreel.Example|moonreel.Example[]
---@param negatives? (string|moonreel.Shot)[]
---@param opts? moonreel.ClassifyOptions
---@return moonreel.Scores
local function classify(c, positives, negatives, opts)
  options.expect("classify", "the collection", c, "Collection")
  local checked = options.check("classify", opts, OPTIONS)
  local features = features_for(c, positives, checked.feature)
  local rows, resolved = example_rows(c, positives, features)
  local own = tables.pluck(resolved.shots, "position")
  local against = marked_negatives(c, features, negatives, own)
  if rows[1]:rows() + #against > MOST_EXAMPLES then
    errors.fail("classify: more than %d examples; train a detector with learn", MOST_EXAMPLES)
  end
  local lacking = math.max(checked.negatives - #against, #against == 0 and 1 or 0)
  local random = random_shots(features, tables.extend(own, against), lacking, checked.seed)
  local labels = bagged_labels(rows[1]:rows(), #against, #random)
  if #tables.extend(against, random) == 0 then -- every shot is an example
    return (c:like(positives, { feature = checked.feature }) * 2 - 1):named("examples")
  end

  local total = 0
  for _, feature in ipairs(features) do
    total = total + (feature.recipe.weight or 1)
  end
  local parts = tables.map(features, function(feature, index)
    local compact = feature:compact()
    local codes = base.stack({ compact:encode(rows[index]), compact:rows(against) }):astype("f32")
    return { compact = compact, codes = codes, weight = (feature.recipe.weight or 1) / total }
  end)
  return decide(c, features, train(parts, labels, random, checked), checked.depth):named("examples")
end

return classify
