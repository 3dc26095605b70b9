-- Independent answers for the specs of learners.
local assert = require("luassert")
local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local support = require("spec.support")

local reference = {}

function reference.gaussian(rows, gamma)
  return native.blend({ native.squared_distances(rows) }, { -gamma }, { exponential = true })
end

function reference.decisions(kernel, coefficients, biases)
  return native.affine(native.product(kernel, coefficients), base.filled(1, #biases, 1), biases)
end

-- Trains with the svm-train program on the rows themselves, and evaluates the model that it writes.
function reference.svm_train(rows, labels, gamma, flags)
  local lines, model = {}, support.path("model")
  for i, row in ipairs(rows) do
    lines[i] = tostring(labels[i])
    for j, value in ipairs(row) do
      lines[i] = ("%s %d:%.17g"):format(lines[i], j, value)
    end
  end
  local data = support.write("data", table.concat(lines, "\n") .. "\n")
  local command = { "svm-train", "-q", "-e", "1e-7", "-g", gamma, table.unpack(flags) }
  assert.equal(
    0,
    select(3, support.execute(table.move({ data, model }, 1, 2, #command + 1, command)))
  )
  local text, values = support.read(model), {}
  for i, row in ipairs(rows) do
    values[i] = -tonumber(text:match("rho (%S+)"))
    for coefficient, vector in text:match("\nSV\n(.*)"):gmatch("(%S+) ([^\n]*)") do
      local distance = 0
      for j, value in vector:gmatch("(%d+):(%S+)") do
        distance = distance + (row[tonumber(j)] - tonumber(value)) ^ 2
      end
      values[i] = values[i] + tonumber(coefficient) * math.exp(-gamma * distance)
    end
  end
  return values
end

function reference.dot(a, b)
  local sum = 0
  for i, value in ipairs(a) do
    sum = sum + value * b[i]
  end
  return sum
end

function reference.apply(rows, x)
  local product = {}
  for i, row in ipairs(rows) do
    product[i] = reference.dot(row, x)
  end
  return product
end

-- Solves (rows + ridge I) x = b by Gauss-Jordan elimination, for a positive definite matrix.
function reference.solve(rows, ridge, b)
  local n, work, x = #b, {}, {}
  for i = 1, n do
    work[i] = { table.unpack(rows[i]) }
    work[i][i], work[i][n + 1] = work[i][i] + ridge, b[i]
  end
  for pivot, source in ipairs(work) do
    for i, row in ipairs(work) do
      local factor = i ~= pivot and row[pivot] / source[pivot] or 0
      for j = pivot, n + 1 do
        row[j] = row[j] - factor * source[j]
      end
    end
  end
  for i = 1, n do
    x[i] = work[i][n + 1] / work[i][i]
  end
  return x
end

-- The indicator of the positives, minus its mean.
function reference.response(labels)
  local positives, response = 0, {}
  for _, label in ipairs(labels) do
    positives = positives + (label > 0 and 1 or 0)
  end
  for i, label in ipairs(labels) do
    response[i] = (label > 0 and 1 or 0) - positives / #labels
  end
  return response
end

-- A kernel centred and scaled to a mean diagonal of 1, as a list of rows.
function reference.centred(kernel)
  local rows, n = kernel:totable(), kernel:rows()
  local shares = base.filled(1, n, 1 / n, "f64"):values()
  local means, trace = reference.apply(rows, shares), 0
  local grand = reference.dot(means, shares)
  for i = 1, n do
    trace = trace + rows[i][i] - grand
  end
  for i, row in ipairs(rows) do
    for j = 1, n do
      row[j] = (row[j] - means[i] - means[j] + grand) * n / trace
    end
  end
  return rows
end

return reference
