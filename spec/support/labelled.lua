-- Seeded data for the specs of learners.
local base = require("moonreel.native.base")

local labelled = {}

-- Points around one centre for each class, which take turns, and a column of labels for each class.
-- Every seed has the same centres.
function labelled.clusters(count, classes, opts)
  opts = opts or {}
  local dims, noise = opts.dims or 6, opts.noise or 0.4
  local centres, random =
    base.random(0):matrix(classes, dims, "normal"), base.random(opts.seed or 1)
  local rows, labels = {}, {}
  for i = 1, count do
    local class = (i - 1) % classes + 1
    rows[i], labels[i] = centres:row(class), {}
    for j = 1, dims do
      rows[i][j] = rows[i][j] + noise * random:normal()
    end
    for c = 1, classes do
      labels[i][c] = c == class and 1 or -1
    end
  end
  return base.matrix(rows), base.matrix(labels, "i8")
end

function labelled.mean(numbers)
  local sum = 0
  for _, number in ipairs(numbers) do
    sum = sum + number
  end
  return sum / #numbers
end

return labelled
