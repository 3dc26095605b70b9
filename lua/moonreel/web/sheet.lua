-- A contact sheet: ranked shots as one HTML file that needs nothing else.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local options = require("moonreel.util.options")

local PAGE = [[
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>%s</title>
<style>
body { margin: 2rem; background: #14161b; color: #e4e7ee; font: 14px/1.4 system-ui, sans-serif }
h1 { font-size: 1.4rem } h2 { font-size: 1.1rem; margin-top: 2rem }
ol { display: grid; grid-template-columns: repeat(auto-fill, minmax(176px, 1fr)); gap: 14px;
  padding: 0; list-style: none }
li { background: #1f222a; border-radius: 6px; overflow: hidden }
img, .blank { display: block; width: 100%%; aspect-ratio: 16 / 10; object-fit: contain; background: #000 }
p { display: flex; justify-content: space-between; gap: 8px; margin: 5px 8px; white-space: nowrap }
p + p { color: #98a0b3; font-size: 12px }
span:first-child { overflow: hidden; text-overflow: ellipsis }
b { color: #f4c95d }
</style>
<h1>%s</h1>
%s
</html>
]]

local CARD = [[<li>%s<p><span><b>%d</b> %s</span><span>%.4g</span>
<p><span title="%s">%s</span><span>%s</span>]]

---@class moonreel.SheetOptions
---@field title? string
---@field top? integer Shots in each list (default 60).

local OPTIONS = {
  title = { "string", default = "moonreel" },
  top = { "integer", default = 60, min = 1 },
}

---@param c moonreel.Collection
---@param hit table
---@return string
local function card(c, hit)
  local shot = c:find_shot(hit.id) or { file = "" }
  local jpeg = shot.id and c:thumbnail(shot.id)
  local picture = jpeg
    and ('<img alt="" src="data:image/jpeg;base64,%s">'):format(format.base64(jpeg))
  return CARD:format(
    picture or '<div class="blank"></div>',
    hit.rank,
    format.html(hit.id),
    hit.score,
    format.html(shot.file),
    format.html(files.name(shot.file)),
    shot.kind == "video" and format.time(shot.start) or ""
  )
end

---The best shots of a Scores, or of several under headings, as a page.
---@param c moonreel.Collection
---@param results moonreel.Scores|{title: string, scores: moonreel.Scores}[]
---@param opts? moonreel.SheetOptions
---@return string html
return function(c, results, opts)
  local checked, parts = options.check("sheet", opts, OPTIONS), {}
  if not c then
    errors.fail("sheet: these scores belong to no collection, so there are no pictures")
  end
  options.expect("sheet", "the collection", c, "Collection")
  options.expect("sheet", "the results", results, "Scores|table[]")
  for _, result in ipairs(type(results) == "table" and results or { { scores = results } }) do
    options.expect("sheet", "each result's scores", result.scores, "Scores")
    parts[#parts + 1] = result.title and "<h2>" .. format.html(result.title) .. "</h2>"
    local ranking = result.scores:ranking(checked.top)
    parts[#parts + 1] = #ranking > 0 and "<ol>" or "<p>No shots were found.</p><ol>"
    for _, hit in ipairs(ranking) do
      parts[#parts + 1] = card(c, hit)
    end
    parts[#parts + 1] = "</ol>"
  end
  local title = format.html(checked.title)
  return PAGE:format(title, title, table.concat(parts, "\n"))
end
