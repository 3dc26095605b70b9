-- Notices concept names that differ only in letter case, punctuation or the form of a letter.
local log = require("moonreel.util.log")

---@param names string[]
return function(names)
  local seen = {}
  for _, name in ipairs(names) do
    local words = table.concat(require("moonreel.native.text").words(name), " ")
    if seen[words] and words ~= "" then
      local problem = "'%s' and '%s' are taken as two concepts; if they are one, spell them alike"
      log.warn(problem, seen[words], name)
    end
    seen[words] = name
  end
end
