-- Pictures in a terminal, by the protocols of kitty, iTerm2 and DEC (sixel).
local base = require("moonreel.native.base")
local editor = require("moonreel.repl.editor")
local format = require("moonreel.util.format")
local terminal = require("moonreel.native.terminal")

local graphics = {}

local KITTY_CHUNK = 4096

---@param image moonreel.Image
---@return string
local function png(image)
  return require("moonreel.media").png(image)
end

---Each gives the escape sequence that draws an image across so many columns.
---@type table<string, fun(image: moonreel.Image, columns: integer): string>
graphics.protocols = {
  kitty = function(image, columns)
    local data, parts = format.base64(png(image)), {}
    for at = 1, #data, KITTY_CHUNK do
      local keys = at == 1 and ("a=T,f=100,q=2,c=%d,"):format(columns) or ""
      local more = at + KITTY_CHUNK <= #data and 1 or 0
      parts[#parts + 1] = ("\27_G%sm=%d;%s\27\\"):format(
        keys,
        more,
        data:sub(at, at + KITTY_CHUNK - 1)
      )
    end
    return table.concat(parts)
  end,
  iterm2 = function(image, columns)
    local bytes = png(image)
    return ("\27]1337;File=inline=1;size=%d;width=%d:%s\a"):format(
      #bytes,
      columns,
      format.base64(bytes)
    )
  end,
  sixel = function(image)
    return terminal.sixel(image)
  end,
}

local has_sixel

---The protocol that the terminal on standard output knows, if any.
---@return string?
function graphics.detect()
  if not base.is_terminal(io.stdout) then return nil end
  local name = table.concat(
    { os.getenv("TERM") or "", os.getenv("TERM_PROGRAM") or "", os.getenv("LC_TERMINAL") or "" },
    " "
  )
  -- These variables are inherited through tmux and screen, which pass no such pictures on.
  if not (name:find("^tmux") or name:find("^screen") or os.getenv("TMUX")) then
    if name:find("kitty") or name:find("ghostty") then return "kitty" end
    if name:find("iTerm") or name:find("WezTerm") then return "iterm2" end
  end
  if has_sixel == nil and editor.is_interactive() then
    has_sixel = terminal.device_attributes():find("%[%?[%d;]*;4[;c]") ~= nil
  end
  return has_sixel and "sixel" or nil
end

---@return integer columns
---@return integer cell_width In pixels.
function graphics.size()
  local columns, pixels = terminal.size()
  columns = columns > 0 and columns or 80
  return columns, pixels >= 4 * columns and math.min(pixels // columns, 40) or 10
end

return graphics
