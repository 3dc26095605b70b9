-- Turns values into text for terminals and pages.
local format = {}

---Text from a user's file, made harmless for a terminal.
---@param text string
---@return string
function format.printable(text)
  return (text:gsub("[\0-\31\127]", "?"):gsub("\xC2[\x80-\x9F]", "?"))
end

local ENTITIES =
  { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }

---Text for HTML or XML, in content or a quoted attribute.
---@param text any
---@return string
function format.html(text)
  return (tostring(text):gsub("[&<>\"']", ENTITIES))
end

---Text as one word of a shell command.
---@param text string
---@return string
function format.shell(text)
  return "'" .. text:gsub("'", "'\\''") .. "'"
end

local DIGITS = { ("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"):byte(1, -1) }

---@param bytes string
---@return string
function format.base64(bytes)
  local padding = -#bytes % 3
  local encoded = (bytes .. ("\0"):rep(padding)):gsub("...", function(three)
    local bits = string.unpack(">I3", three)
    local high, low = DIGITS[(bits >> 18) + 1], DIGITS[(bits & 63) + 1]
    return string.char(high, DIGITS[(bits >> 12 & 63) + 1], DIGITS[(bits >> 6 & 63) + 1], low)
  end)
  return encoded:sub(1, #encoded - padding) .. ("="):rep(padding)
end

---A number with its noun, such as "1 shot" or "1,200 shots".
---@param count integer
---@param noun string
---@return string
function format.count(count, noun)
  local digits = tostring(count):reverse():gsub("%d%d%d", "%0,")
  return ("%s %s%s"):format(digits:gsub(",$", ""):reverse(), noun, count == 1 and "" or "s")
end

---A time in a video, such as "1:02.5" or "1:00:02.5".
---@param seconds number
---@return string
function format.time(seconds)
  local tenths = math.floor(math.max(seconds, 0) * 10 + 0.5)
  local hours, minutes, rest = tenths // 36000, tenths // 600 % 60, tenths % 600 / 10
  if hours > 0 then return ("%d:%02d:%04.1f"):format(hours, minutes, rest) end
  return ("%d:%04.1f"):format(minutes, rest)
end

---A rough length of time, such as "40 s" or "2.5 h".
---@param seconds number
---@return string
function format.duration(seconds)
  if seconds < 10 then return ("%.1f s"):format(seconds) end
  if seconds < 120 then return ("%.0f s"):format(seconds) end
  if seconds < 7200 then return ("%.0f min"):format(seconds / 60) end
  return ("%.1f h"):format(seconds / 3600)
end

---@param bytes number
---@return string
function format.bytes(bytes)
  if bytes < 1000 then return ("%.0f B"):format(bytes) end
  local power = math.min(math.floor(math.log(bytes, 1000)), 4)
  return ("%.1f %sB"):format(bytes / 1000 ^ power, ("kMGT"):sub(power, power))
end

---Aligned columns. The first row is the header; columns of numbers align to the right.
---@param rows any[][]
---@return string
function format.table(rows)
  local cells, widths, textual = {}, {}, {}
  for r, row in ipairs(rows) do
    cells[r] = {}
    for c, value in ipairs(row) do
      local text = format.printable(tostring(value))
      cells[r][c] = text
      widths[c] = math.max(widths[c] or 0, utf8.len(text) or #text)
      textual[c] = textual[c] or (r > 1 and not text:find("^[%d%s.,:%%*/<+-]*$"))
    end
  end
  local lines = {}
  for r, row in ipairs(cells) do
    for c, text in ipairs(row) do
      local padding = (" "):rep(widths[c] - (utf8.len(text) or #text))
      row[c] = textual[c] and text .. (c < #row and padding or "") or padding .. text
    end
    lines[r] = table.concat(row, "  ")
  end
  return table.concat(lines, "\n")
end

return format
