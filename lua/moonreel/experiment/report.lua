-- An experiment as one HTML file that needs nothing else.
local contents = require("moonreel.experiment.contents")
local format = require("moonreel.util.format")
local markup = require("moonreel.experiment.markup")
local plots = require("moonreel.experiment.plots")
local tables = require("moonreel.util.tables")

local PAGE = [[
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
body { max-width: 860px; margin: 2rem auto; padding: 0 1rem; background: #fff; color: #1c1f26;
  font: 15px/1.5 system-ui, sans-serif }
h1 { font-size: 1.5rem } h2 { font-size: 1.1rem; margin-top: 2.2rem }
div { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; min-width: 60%% }
th, td { padding: 3px 12px; text-align: right; border-bottom: 1px solid #dfe2e7 }
td + td { white-space: nowrap } th { border-color: #1c1f26 }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
p { color: #555c6b } summary { cursor: pointer }
</style>
<h1>%s</h1>
%s
</html>
]]

---@param rows moonreel.ResultTable
---@return string
local function html_table(rows)
  local lines = tables.map(markup.cells(rows, format.html, "<b>%s</b>"), function(cells, index)
    local tag = index == 1 and "<th>" or "<td>"
    return "<tr>" .. tag .. table.concat(cells, tag)
  end)
  return "<div><table>\n" .. table.concat(lines, "\n") .. "\n</table></div>"
end

---@param experiment moonreel.Experiment
---@return string
return function(experiment)
  local parts = tables.map(contents.tables(experiment, false), html_table)
  tables.extend(parts, {
    "<p>" .. format.html(table.concat(contents.notes(experiment), " ")) .. "</p>",
    "<h2>Precision and recall</h2>",
    plots.precision_recall(experiment),
  })
  for _, measure in ipairs(experiment.measures) do
    tables.extend(parts, {
      ("<h2>%s by topic</h2>"):format(format.html(measure)),
      plots.topics(experiment, measure),
      "<details><summary>The figures</summary>",
      html_table(contents.per_topic(experiment, measure, 400)),
      "</details>",
    })
  end
  local title = format.html(experiment.title)
  return PAGE:format(title, title, table.concat(parts, "\n"))
end
