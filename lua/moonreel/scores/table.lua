-- Scores as a ranked table.
local format = require("moonreel.util.format")

---Four decimals, or as many as it takes to show four digits of the largest score.
---@param ranking moonreel.Ranked[]
---@return string
local function score_format(ranking)
  local largest = math.max(math.abs(ranking[1].score), math.abs(ranking[#ranking].score))
  if largest >= 1e9 or largest > 0 and largest < 1e-6 then return "%.3e" end
  local leading_zeros = largest > 0 and -math.floor(math.log(largest, 10)) - 1 or 0
  return ("%%.%df"):format(4 + math.max(leading_zeros, 0))
end

---@param scores moonreel.Scores
---@param count integer
---@return string
return function(scores, count)
  local ranking, describe = scores:ranking(count), scores:items().describe
  if #ranking == 0 then return "no results" end
  local digits = score_format(ranking)
  local rows = {
    describe and { "rank", "score", "shot", "start", "end", "file" } or { "rank", "score", "id" },
  }
  for place, result in ipairs(ranking) do
    local row = { place, digits:format(result.score), result.id }
    if describe then
      local shot = describe(result.position) or {}
      row[4] = shot.start and format.time(shot.start) or "-"
      row[5] = shot.stop and format.time(shot.stop) or "-"
      row[6] = shot.file or "-"
    end
    rows[place + 1] = row
  end
  local hidden = #scores - #ranking
  local footer = hidden > 0 and "\n... and " .. format.count(hidden, "more result") or ""
  return format.table(rows) .. footer
end
