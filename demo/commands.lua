-- Runs moonreel commands in this process, showing each as it would be typed.
local cli = require("moonreel.cli")
local format = require("moonreel.util.format")

local commands = {}

local function as_typed(word)
  return word:find("^[%w_./=:-]+$") and word or format.shell(word)
end

function commands.line(...)
  local words = { "scripts/moonreel" }
  for index, word in ipairs { ... } do
    words[index + 1] = as_typed(word)
  end
  return table.concat(words, " ")
end

-- Returns the exit status.
function commands.try(...)
  print("\n$ " .. commands.line(...))
  io.stdout:flush()
  return cli { ... }
end

function commands.run(...)
  local status = commands.try(...)
  if status ~= 0 then os.exit(status, true) end
end

return commands
