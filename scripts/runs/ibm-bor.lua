-- IBM's BOR, the best overall run: for each concept, whichever other run has the highest held-out AP.
local here = debug.getinfo(1, "S").source:match("^@(.-)[^/]*$")
return function(c, folder)
  local runs = {}
  for index, name in ipairs {
    "baseline",
    "base-ssl",
    "base-ssl-text",
    "bnet",
    folder and "cross-domain",
  } do
    local run = dofile(here .. "ibm-" .. name .. ".lua")
    runs[index] = type(run) == "function" and run(c, folder) or run
  end
  return { title = "BOR", compete = false, method = "best", runs = runs }
end
