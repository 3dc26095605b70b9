-- How many points a detector finds again once a picture is scaled or turned.
local base = require("moonreel.native.base")
local media = require("moonreel.media")
local tables = require("moonreel.util.tables")

local repeatability = {}

repeatability.changes = {
  { name = "scaled by 0.8", scale = 0.8, degrees = 0 },
  { name = "scaled by 0.6", scale = 0.6, degrees = 0 },
  { name = "turned by 20 degrees", scale = 1, degrees = 20 },
  { name = "turned by 45 degrees", scale = 1, degrees = 45 },
  { name = "scaled by 0.7, turned by 30", scale = 0.7, degrees = 30 },
}

local function rotation(degrees)
  local cos, sin = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  return function(x, y)
    return cos * x - sin * y, sin * x + cos * y
  end
end

-- About the centre, with bilinear interpolation and the edge repeated.
local function turn(image, degrees)
  local width, height = image:size()
  local from, back, rows = image:matrix():values(), rotation(-degrees), {}
  for y = 0, height - 1 do
    local row = {}
    for x = 0, width - 1 do
      local u, v = back(x - (width - 1) / 2, y - (height - 1) / 2)
      u = math.min(math.max(u + (width - 1) / 2, 0), width - 1.001)
      v = math.min(math.max(v + (height - 1) / 2, 0), height - 1.001)
      local first, right, down = 3 * (math.floor(v) * width + math.floor(u)), u % 1, v % 1
      for at = first + 1, first + 3 do
        local upper = from[at] * (1 - right) + from[at + 3] * right
        local lower = from[at + 3 * width] * (1 - right) + from[at + 3 * width + 3] * right
        row[#row + 1] = math.floor(upper * (1 - down) + lower * down + 0.5)
      end
    end
    rows[y + 1] = string.char(table.unpack(row))
  end
  return base.image(width, height, table.concat(rows))
end

function repeatability.apply(image, change)
  local width, height = image:size()
  local turned = change.degrees == 0 and image or turn(image, change.degrees)
  local function scaled(side)
    return math.floor(side * change.scale + 0.5)
  end
  return media.resize(turned, scaled(width), scaled(height))
end

-- In pixels from the centre of the original picture.
local function undone(image, points, change)
  local width, height = image:size()
  local back = rotation(-change.degrees)
  return tables.map(points:totable(), function(point)
    local x, y = back((point[1] - 0.5) * width, (point[2] - 0.5) * height)
    return { x = x, y = y, scale = point[3] / change.scale }
  end)
end

local UNCHANGED = { scale = 1, degrees = 0 }

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

-- The share of `points` that have one of `others` within `reach` pixels.
function repeatability.share_near(image, points, others, reach)
  local candidates = undone(image, others, UNCHANGED)
  return #tables.filter(undone(image, points, UNCHANGED), function(point)
    for _, other in ipairs(candidates) do
      if distance(point, other) < reach then return true end
    end
    return false
  end) / points:rows()
end

local MOST_PIXELS, MOST_AREA_ERROR, MARGIN = 1.5, 0.4, 8

-- Pairs, one to one, over the smaller number of points in the disc that both pictures show. A pair
-- is within 1.5 pixels of the smaller picture, and its areas differ by less than 40%.
function repeatability.measure(image, before, after, change)
  local function visible(point)
    return distance(point, { x = 0, y = 0 }) < math.min(image:size()) / 2 - MARGIN
  end
  local first = tables.filter(undone(image, before, UNCHANGED), visible)
  local second, paired = tables.filter(undone(image, after, change), visible), 0
  for _, a in ipairs(first) do
    for _, b in ipairs(second) do
      local close = not b.taken and distance(a, b) * change.scale < MOST_PIXELS
      if close and 1 - math.min(a.scale / b.scale, b.scale / a.scale) ^ 2 < MOST_AREA_ERROR then
        b.taken, paired = true, paired + 1
        break
      end
    end
  end
  return paired / math.max(math.min(#first, #second), 1)
end

return repeatability
