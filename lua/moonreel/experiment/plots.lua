-- An experiment's plots, in SVG.
local contents = require("moonreel.experiment.contents")
local format = require("moonreel.util.format")
local tables = require("moonreel.util.tables")

local plots = {}

-- Okabe and Ito's colours, for colour-blind readers. Shapes tell the systems apart in grey.
local COLOURS = { "#555555", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9" }
local SHAPES = {
  "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0",
  "m-4-4h8v8h-8z",
  "m0-5.5l5 9h-10z",
  "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
  "m0 5.5l5-9h-10z",
  "m-4-4l8 8m0-8l-8 8",
}
local WIDTH, LINE_HEIGHT, CHARACTER_WIDTH, GRID = 860, 20, 7, "#dfe2e7"

---@class moonreel.Drawing
---@field [integer] string
local Drawing = {}
Drawing.__index = Drawing

---@param template string
---@param ... any
function Drawing:add(template, ...)
  self[#self + 1] = template:format(...)
end

---@param x number
---@param y number Of the middle of the text.
---@param anchor "start"|"middle"|"end"
---@param text string
function Drawing:text(x, y, anchor, text)
  local safe = format.html(format.printable(text))
  self:add('<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>', x, y + 4, anchor, safe)
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
function Drawing:rule(x1, y1, x2, y2)
  self:add('<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>', x1, y1, x2, y2, GRID)
end

---@param index integer Of a system.
---@return string
local function colour(index)
  return COLOURS[(index - 1) % #COLOURS + 1]
end

---@param x number
---@param y number
---@param index integer Of a system.
---@param tip string
function Drawing:marker(x, y, index, tip)
  self:add(
    '<path d="M%.1f %.1f%s" stroke="%s" fill="%s" fill-opacity=".3" stroke-width="1.5">'
      .. "<title>%s</title></path>",
    x,
    y,
    SHAPES[(index - 1) % #SHAPES + 1],
    colour(index),
    colour(index),
    format.html(format.printable(tip))
  )
end

---Draws the systems' names along the top, on as many lines as they need.
---@param systems moonreel.System[]
---@return number bottom
function Drawing:legend(systems)
  local x, y = 10, 12
  for index, system in ipairs(systems) do
    local width = 36 + CHARACTER_WIDTH * (utf8.len(system.name) or #system.name)
    if x > 10 and x + width > WIDTH then
      x, y = 10, y + LINE_HEIGHT
    end
    self:marker(x, y, index, system.name)
    self:text(x + 11, y, "start", system.name)
    x = x + width
  end
  return y + LINE_HEIGHT
end

---@param height number
---@param title string
---@return string
function Drawing:finish(height, title)
  return (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" role="img" '
    .. 'aria-label="%s" font-family="sans-serif" font-size="12">\n%s\n</svg>'
  ):format(WIDTH, height, format.html(title), table.concat(self, "\n"))
end

---Round marks that cover zero and all the values, and the share of the axis below a value.
---@param lists number[][]
---@return number[] ticks
---@return fun(value: number): number
local function axis(lists)
  local low, high = 0, 0
  for _, values in ipairs(lists) do
    for _, value in ipairs(values) do
      low, high = math.min(low, value), math.max(high, value)
    end
  end
  high = high > low and high or 1
  local rough = (high - low) / 10
  local power = 10 ^ math.floor(math.log(rough, 10))
  local step = power
    * (rough <= power and 1 or rough <= 2 * power and 2 or rough <= 5 * power and 5 or 10)
  local ticks = {}
  for multiple = math.floor(low / step), math.ceil(high / step - 1e-9) do
    ticks[#ticks + 1] = multiple * step
  end
  return ticks, function(value)
    return (value - ticks[1]) / (ticks[#ticks] - ticks[1])
  end
end

---Mean interpolated precision at eleven levels of recall.
---@param experiment moonreel.Experiment
---@return string svg
function plots.precision_recall(experiment)
  local drawing = setmetatable({}, Drawing)
  local left, right, top = 60, WIDTH - 20, drawing:legend(experiment.systems) + 20
  local bottom = top + 320
  local ticks, share = axis(tables.pluck(experiment.systems, "curve"))
  drawing:text(left - 50, top - 18, "start", "precision")
  for _, tick in ipairs(ticks) do
    local y = bottom - share(tick) * (bottom - top)
    drawing:rule(left, y, right, y)
    drawing:text(left - 10, y, "end", ("%g"):format(tick))
  end
  for tenth = 0, 10 do
    local x = left + tenth / 10 * (right - left)
    drawing:rule(x, top, x, bottom)
    drawing:text(x, bottom + 14, "middle", ("%g"):format(tenth / 10))
  end
  drawing:text((left + right) / 2, bottom + 32, "middle", "recall")
  for index, system in ipairs(experiment.systems) do
    local points = tables.map(system.curve, function(precision, place)
      local x, y =
        left + (place - 1) / 10 * (right - left), bottom - share(precision) * (bottom - top)
      drawing:marker(x, y, index, ("%s: %.4f"):format(system.name, precision))
      return ("%.1f,%.1f"):format(x, y)
    end)
    local line = '<polyline points="%s" fill="none" stroke="%s" stroke-width="1.5"/>'
    drawing:add(line, table.concat(points, " "), colour(index))
  end
  return drawing:finish(bottom + 44, "Precision and recall")
end

---A row for each topic with a marker for each system, after figure 8 of MediaMill's TRECVID 2009 paper.
---@param experiment moonreel.Experiment
---@param measure string
---@return string svg
function plots.topics(experiment, measure)
  local drawing, longest = setmetatable({}, Drawing), 4
  local labels = tables.map(experiment.topics, function(topic)
    local label = contents.label(topic, 56)
    longest = math.max(longest, utf8.len(label) or #label)
    return label
  end)
  labels[#labels + 1] = "mean"
  local columns = tables.map(experiment.systems, function(system)
    return tables.merge(system.values[measure], { [#labels] = system.mean[measure] })
  end)
  local left, right = 24 + CHARACTER_WIDTH * longest, WIDTH - 20
  local top = drawing:legend(experiment.systems)
  local bottom = top + (#labels + 0.5) * LINE_HEIGHT
  local ticks, share = axis(columns)
  for _, tick in ipairs(ticks) do
    local x = left + share(tick) * (right - left)
    drawing:rule(x, top, x, bottom)
    drawing:text(x, bottom + 14, "middle", ("%g"):format(tick))
  end
  drawing:text((left + right) / 2, bottom + 32, "middle", measure)
  for row, label in ipairs(labels) do
    local y = top + (row - (row < #labels and 0.5 or 0)) * LINE_HEIGHT
    drawing:rule(left, y, right, y)
    drawing:text(left - 12, y, "end", label)
    for index, values in ipairs(columns) do
      local tip = ("%s: %.4f"):format(experiment.systems[index].name, values[row])
      drawing:marker(left + share(values[row]) * (right - left), y, index, tip)
    end
  end
  return drawing:finish(bottom + 44, measure .. " by topic")
end

return plots
