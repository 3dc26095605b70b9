-- The best shots of a Scores as pictures.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local graphics = require("moonreel.repl.graphics")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local TILE_COLUMNS, MOST_TILES, BACKGROUND = 20, 12, 16
local TERMINAL_TOP = 12

---A thumbnail, fitted into the top left of a tile that leaves a gap at its right.
---@param jpeg string?
---@param width integer
---@param height integer
---@return moonreel.Matrix pixels
local function tile(jpeg, width, height)
  local function blank(rows, columns)
    return base.filled(rows, 3 * columns, BACKGROUND, "u8")
  end
  if not jpeg then return blank(height, width) end
  local media = require("moonreel.media")
  local image = media.decode(jpeg)
  local own_width, own_height = image:size()
  local scale = math.min((width - width // TILE_COLUMNS) / own_width, height / own_height)
  local across, down =
    math.max(1, math.floor(own_width * scale)), math.max(1, math.floor(own_height * scale))
  local pixels =
    base.beside { media.resize(image, across, down):matrix(), blank(down, width - across) }
  return down < height and base.stack { pixels, blank(height - down, width) } or pixels
end

---@param hits table[]
---@param caption fun(hit: table): string
---@return string
local function caption_line(hits, caption)
  return table.concat(tables.map(hits, function(hit)
    local text = format.printable(caption(hit))
    local length = utf8.len(text) or #text
    if length < TILE_COLUMNS then return text .. (" "):rep(TILE_COLUMNS - length) end
    return text:sub(1, (utf8.len(text) and utf8.offset(text, TILE_COLUMNS) or TILE_COLUMNS) - 1)
      .. " "
  end)) .. "\n"
end

---@param c moonreel.Collection
---@param hits table[]
---@param draw fun(image: moonreel.Image, columns: integer): string
local function draw_rows(c, hits, draw)
  local columns, cell_width = graphics.size()
  local per_row = math.max(1, math.min(columns // TILE_COLUMNS, MOST_TILES))
  local width = TILE_COLUMNS * cell_width
  local height = width * 2 // 3
  for first = 1, #hits, per_row do
    local row = table.move(hits, first, math.min(first + per_row - 1, #hits), 1, {})
    local pixels = base.beside(tables.map(row, function(hit)
      return tile(c:find_shot(hit.id) and c:thumbnail(hit.id), width, height)
    end))
    io.stdout:write(
      draw(base.image(#row * width, height, pixels:bytes()), #row * TILE_COLUMNS),
      "\n"
    )
    io.stdout:write(caption_line(row, function(hit)
      return ("%d %s"):format(hit.rank, hit.id)
    end))
    io.stdout:write(caption_line(row, function(hit)
      return ("%.4g"):format(hit.score)
    end))
  end
end

---@class moonreel.ShowOptions
---@field top? integer How many shots (default 12 in a terminal, 60 on a sheet).
---@field as? "kitty"|"iterm2"|"sixel"|"sheet" Default: `MOONREEL_GRAPHICS`, or what the terminal knows.
---@field file? string Write a contact sheet there.
---@field collection? moonreel.Collection For Scores that come from a run file.

local RULES = {
  top = { "integer", min = 1 },
  as = { "string", choices = { "kitty", "iterm2", "sixel", "sheet" } },
  file = { "string" },
  collection = { "table" },
}

---Draws thumbnails of the best shots in the terminal. Where it cannot, writes an HTML contact sheet.
---@param scores moonreel.Scores
---@param opts? moonreel.ShowOptions|integer The options, or just `top`.
---@return string? path Of the contact sheet.
return function(scores, opts)
  local checked =
    options.check("show", type(opts) == "number" and { top = opts } or opts --[[@as table?]], RULES)
  if not require("moonreel.scores").is(scores) then
    errors.fail("show: expected Scores, got a %s", type(scores))
  end
  local c = checked.collection or scores:items().collection
  if not c then
    errors.fail("show: these Scores belong to no collection; pass { collection = c }")
  end
  local protocol = checked.as
    or checked.file and "sheet"
    or options.value("show", "MOONREEL_GRAPHICS", os.getenv("MOONREEL_GRAPHICS"), RULES.as)
    or graphics.detect()
  if graphics.protocols[protocol] then
    return draw_rows(c, scores:ranking(checked.top or TERMINAL_TOP), graphics.protocols[protocol])
  end
  local path = checked.file or files.temporary_folder() .. "/sheet.html"
  files.write(path, require("moonreel.web.sheet")(c, scores, { top = checked.top }))
  return path
end
