-- Draws the demo's pictures as SVG: a place, perhaps at night, with perhaps one thing in it.
local drawing = { WIDTH = 400, HEIGHT = 230 }

local W, H = drawing.WIDTH, drawing.HEIGHT

local Canvas = {}
Canvas.__index = Canvas

function Canvas:between(low, high)
  return low + (high - low) * self.random:uniform()
end

-- A colour near the given hue, saturation and lightness.
function Canvas:tint(hue, saturation, lightness)
  hue, lightness = hue + self:between(-12, 12), (lightness + self:between(-7, 7)) / 100
  local depth = saturation / 100 * math.min(lightness, 1 - lightness)
  local function channel(offset)
    local k = (offset + hue / 30) % 12
    local level = lightness - depth * math.max(-1, math.min(k - 3, 9 - k, 1))
    return math.floor(255 * math.max(0, math.min(level, 1)))
  end
  return ("#%02x%02x%02x"):format(channel(0), channel(8), channel(4))
end

function Canvas:add(format, ...)
  self[#self + 1] = format:format(...)
end

function Canvas:box(fill, x, y, width, height)
  self:add('<rect x="%f" y="%f" width="%f" height="%f" fill="%s"/>', x, y, width, height, fill)
end

function Canvas:oval(fill, x, y, across, down)
  self:add(
    '<ellipse cx="%f" cy="%f" rx="%f" ry="%f" fill="%s"/>',
    x,
    y,
    across,
    down or across,
    fill
  )
end

function Canvas:shape(fill, ...)
  self:add('<polygon points="%s" fill="%s"/>', table.concat({ ... }, " "), fill)
end

function Canvas:tree(x, y, size)
  self:box("#4a3423", x - size / 14, y - size / 5, size / 7, size / 5)
  local green = self:tint(135, 45, 26)
  for tier = 0, 2 do
    local bottom, half = y - size * (0.18 + 0.22 * tier), size * (0.3 - 0.06 * tier)
    self:shape(green, x - half, bottom, x + half, bottom, x, bottom - size * 0.4)
  end
end

local places = {}

function places.city(canvas, horizon)
  local x = -10
  while x < W do
    local width, top = canvas:between(28, 56), canvas:between(15, horizon - 35)
    canvas:box(canvas:tint(canvas:between(190, 400), 12, 46), x, top, width, H)
    for y = top + 6, horizon + 8, 11 do
      for left = x + 4, x + width - 8, 9 do
        local lit = canvas.random:uniform() < 0.4
        canvas:box(lit and "#ffe9a3" or "#2b3444", left, y, 5, 6)
      end
    end
    x = x + width + canvas:between(0, 6)
  end
  canvas:box(canvas:tint(220, 6, 30), 0, horizon + 20, W, H)
  for left = canvas:between(-30, 0), W, 44 do
    canvas:box("#e8e4d0", left, (horizon + 20 + H) / 2, 22, 3)
  end
end

function places.forest(canvas, horizon)
  canvas:box(canvas:tint(100, 38, 38), 0, horizon, W, H)
  for depth = 0, 1, 1 / canvas:between(25, 45) do
    canvas:tree(canvas:between(0, W), horizon + 4 + 55 * depth, 45 + 60 * depth)
  end
end

function places.beach(canvas, horizon)
  canvas:box(canvas:tint(200, 65, 42), 0, horizon - 25, W, H)
  for _ = 1, 60 do
    canvas:oval(
      "#cfe9f5",
      canvas:between(0, W),
      canvas:between(horizon - 22, H),
      canvas:between(5, 18),
      0.8
    )
  end
  local x, y = canvas:between(0, W), H + canvas:between(0, 25)
  canvas:oval("#f2f6f7", x, y, 330, 58)
  canvas:oval(canvas:tint(44, 60, 72), x, y, 320, 53)
end

function places.mountain(canvas, horizon)
  for _ = 1, canvas.random:integer(3) + 3 do
    local x, top, half = canvas:between(0, W), canvas:between(15, 75), canvas:between(70, 130)
    local foot, cap = horizon + 30, 0.3 * (horizon + 30 - top)
    canvas:shape(canvas:tint(225, 14, 46), x - half, foot, x + half, foot, x, top)
    canvas:shape("#00000028", x + half / 5, foot, x + half, foot, x, top)
    local left, right = x - 0.3 * half, x + 0.3 * half
    canvas:shape(
      "#f4f7fb",
      x,
      top,
      left,
      top + cap,
      x - 6,
      top + 0.7 * cap,
      x + 4,
      top + cap + 4,
      right,
      top + cap
    )
  end
  canvas:oval(canvas:tint(90, 35, 45), canvas:between(100, 300), H + 20, 400, H - horizon)
end

function places.desert(canvas, horizon)
  for dune = 0, 4 do
    canvas:oval(canvas:tint(34, 68, 62), canvas:between(0, W), horizon + 45 + 18 * dune, 260, 65)
  end
  for _ = 1, canvas.random:integer(4) do
    local x, y, green =
      canvas:between(20, W - 20), canvas:between(horizon + 10, H), canvas:tint(120, 35, 32)
    canvas:box(green, x - 3, y - 46, 7, 46)
    canvas:box(green, x - 14, y - 24, 28, 5)
    canvas:box(green, x - 14, y - 38, 5, 16)
    canvas:box(green, x + 10, y - 34, 5, 12)
  end
end

-- Each is drawn about the origin, some 100 units wide.
local things = {}

function things.car(canvas, paint)
  canvas:shape(paint, -50, 12, -50, -4, -30, -8, -18, -24, 18, -24, 32, -8, 50, -3, 50, 12)
  canvas:shape("#d5ecf7", -24, -8, -15, -20, -2, -20, -2, -8)
  canvas:shape("#d5ecf7", 2, -8, 2, -20, 16, -20, 26, -8)
  for x = -29, 29, 58 do
    canvas:oval("#17181c", x, 13, 11)
    canvas:oval("#c9ccd3", x, 13, 5)
  end
end

function things.boat(canvas, paint)
  canvas:shape(paint, -46, 4, 46, 4, 32, 20, -34, 20)
  canvas:box("#4a3423", -1, -62, 3, 66)
  canvas:shape("#fbfaf4", 4, -60, 4, 0, 40, 0)
  canvas:shape("#ece7d6", -4, -50, -4, 0, -34, 0)
end

function things.airplane(canvas, paint)
  canvas:shape(paint, -48, -2, -56, -28, -45, -28, -28, -4)
  canvas:oval("#f3f4f7", 0, 0, 54, 9)
  canvas:shape(paint, -10, 2, 14, 2, -18, 30, -30, 30)
  for x = -24, 34, 8 do
    canvas:oval("#2b3444", x, -3, 2)
  end
end

function things.balloon(canvas, paint)
  canvas:shape(paint, -23, 8, 23, 8, 6, 33, -6, 33)
  for stripe = 0, 3 do
    canvas:oval(stripe % 2 == 0 and paint or "#fbf3dc", 0, -12, 31 - 8 * stripe, 32)
  end
  canvas:box("#6b4a2b", -6, 39, 12, 9)
  canvas:box("#3a2a1a", -1, 33, 2, 6)
end

local AIRBORNE = { airplane = true, balloon = true }

local function sky(canvas, night)
  local top, bottom = canvas:tint(212, 65, 58), canvas:tint(canvas:between(170, 260), 55, 84)
  canvas:add('<linearGradient id="sky" x2="0" y2="1"><stop stop-color="%s"/>', top)
  canvas:add('<stop offset="0.7" stop-color="%s"/></linearGradient>', bottom)
  canvas:box("url(#sky)", 0, 0, W, H)
  for _ = 1, night and 0 or canvas.random:integer(4) do
    local x, y = canvas:between(0, W), canvas:between(10, 70)
    canvas:oval("#ffffffd0", x, y, canvas:between(20, 40), 8)
    canvas:oval("#ffffffd0", x + 8, y - 6, 16, 9)
  end
end

local function darken(canvas)
  canvas:box("#060a28a8", 0, 0, W, H)
  canvas:oval("#f6f1d5", canvas:between(40, W - 40), canvas:between(25, 45), 11)
  for _ = 1, 30 do
    canvas:oval("#ffffff", canvas:between(0, W), canvas:between(0, 70), 0.9)
  end
end

-- scene: { place = name, thing = name or nil, night = boolean }
function drawing.svg(scene, random)
  local canvas = setmetatable({ random = random }, Canvas)
  canvas:add('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d">', W, H)
  sky(canvas, scene.night)
  places[scene.place](canvas, canvas:between(120, 155))
  if scene.night then darken(canvas) end
  if scene.thing then
    local y = AIRBORNE[scene.thing] and canvas:between(60, 90) or canvas:between(160, 185)
    local size, facing = canvas:between(0.9, 1.4), random:integer(2) * 2 - 3
    canvas:add(
      '<g transform="translate(%f %f) scale(%f %f)">',
      canvas:between(110, W - 110),
      y,
      size * facing,
      size
    )
    things[scene.thing](canvas, canvas:tint(canvas:between(0, 360), 70, 48))
    canvas:add("</g>")
  end
  canvas:add("</svg>")
  return table.concat(canvas, "\n")
end

return drawing
