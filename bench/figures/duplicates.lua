-- The near-duplicate limit, on 200 pictures of each data set: how many altered copies it finds, and
-- how many pictures it joins to another one. The limit was chosen on the training rows, which
-- MOONREEL_SPLIT=train shows; the default is the test rows.
local base = require("moonreel.native.base")
local datasets = require("bench.datasets")
local duplicates = require("moonreel.session.duplicates")
local example_rows = require("moonreel.index.examples")
local format = require("moonreel.util.format")
local mr = require("moonreel")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

local PICTURES, SPLIT = 200, os.getenv("MOONREEL_SPLIT") or "test"
local LIMITS = { 0.02, 0.05, 0.1, 0.15, 0.2, 0.3 }

local function recompressed(image, quality)
  return mr.media.decode(mr.media.jpeg(image, { quality = quality }))
end

local function restored(smaller, image)
  return recompressed(mr.media.resize(smaller, image:size()), 75)
end

local CHANGES = {
  ["JPEG quality 40"] = function(image)
    return recompressed(image, 40)
  end,
  ["two thirds the size"] = function(image)
    local width, height = image:size()
    return restored(mr.media.resize(image, 2 * width // 3, 2 * height // 3), image)
  end,
  ["cropped by 5%"] = function(image)
    local width, height = image:size()
    local left, top = width // 40, height // 40
    local rows = image:matrix():slice(top + 1, height - top)
    local pixels = rows:columns(base.sequence(3 * left + 1, 3 * (width - left)))
    return restored(base.image(width - 2 * left, height - 2 * top, pixels:bytes()), image)
  end,
}

local function shares_within(name, distances, mean)
  return tables.extend(
    { name },
    tables.map(LIMITS, function(limit)
      local within = tables.filter(distances, function(distance)
        return distance <= limit * mean
      end)
      return ("%.1f%%"):format(100 * #within / #distances)
    end)
  )
end

for _, name in ipairs { "scenes15", "flowers17" } do
  local c = datasets.open(name)
  local feature, mean = duplicates.yardstick(c)
  local all = tables.filter(datasets.shots(c, name), function(row)
    return row.split == SPLIT
  end)
  local chosen = tables.map(mr.random(1):sample(#all, PICTURES):values(), function(index)
    return all[index]
  end)
  local compact, images = feature:compact(), mr.media.frames(tables.pluck(chosen, "path"))
  local codes = compact:rows(tables.pluck(chosen, "position")):astype("f32")
  local rows = { tables.extend({ name .. ", within" }, LIMITS) }
  for _, change in ipairs(tables.keys(CHANGES)) do
    local copies = example_rows(c, tables.map(images, CHANGES[change]), { feature })[1]
    local distances = native.squared_distances(codes, compact:encode(copies):astype("f32"))
    local own = tables.map(chosen, function(_, row)
      return distances:get(row, row)
    end)
    rows[#rows + 1] = shares_within(change, own, mean)
  end
  local everything = compact:rows(feature:positions()):astype("f32")
  local nearest = tables.map(native.squared_distances(codes, everything):totable(), function(row)
    table.sort(row)
    return row[2]
  end)
  rows[#rows + 1] = shares_within("the nearest other picture", nearest, mean)
  print(format.table(rows) .. "\n")
end
print("Sessions use " .. duplicates.CLOSER_THAN)
