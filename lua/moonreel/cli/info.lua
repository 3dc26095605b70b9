local base = require("moonreel.native.base")
local format = require("moonreel.util.format")
local tables = require("moonreel.util.tables")

local command = {}

local MOST_LISTED = 20

---@param parser any
function command.configure(parser)
  parser:argument("collection", "With none, describes only this machine."):args("?")
  parser:flag("--all", "List every feature and refused file.")
end

---@param rows any[][]
---@param all boolean
local function print_table(rows, all)
  if #rows == 1 then return end
  local shown = all and rows or table.move(rows, 1, math.min(#rows, MOST_LISTED + 1), 1, {})
  print("\n" .. format.table(shown))
  if #shown < #rows then print(("and %d more, which --all lists"):format(#rows - #shown)) end
end

---@param c moonreel.Collection
local function print_contents(c)
  local kinds = tables.map(
    c.db:rows("SELECT kind, count(*) AS n FROM videos WHERE state = 'indexed' GROUP BY kind"),
    function(row)
      return format.count(row.n, row.kind == "audio" and "sound" or row.kind)
    end
  )
  local seconds =
    c.db:value("SELECT total(duration) FROM videos WHERE state = 'indexed' AND kind != 'image'")
  local bytes = c.db:value([[SELECT total(bytes) + (SELECT page_count * page_size
    FROM pragma_page_count, pragma_page_size) FROM files]])
  local played = seconds > 0 and " (" .. format.duration(seconds) .. ")" or ""
  local contents = kinds[1] and table.concat(kinds, ", ") or "no files"
  print(
    ("%s: %s in %s%s"):format(format.printable(c.path), format.count(#c, "shot"), contents, played)
  )
  print(("format %d, %s on disk"):format(c.db:value("PRAGMA user_version"), format.bytes(bytes)))
  local pending = c.db:value("SELECT count(*) FROM videos WHERE state = 'pending'")
  if require("moonreel.collection.folder").has_job(c.path) then
    print(("a cluster job is under way; 'moonreel shard %s' lists what is left"):format(c.path))
  elseif pending > 0 then
    print(("%s still to do: moonreel index %s"):format(format.count(pending, "file"), c.path))
  end
end

---@param c moonreel.Collection
---@return any[][]
local function feature_rows(c)
  local rows = { { "feature", "kind", "dimensions", "kernel", "extra frames", "fingerprint" } }
  for _, f in ipairs(c:feature_versions()) do
    local note = f.retired and " (old)" or c:feature(f.name) ~= f and " (unfinished)" or ""
    rows[#rows + 1] =
      { f.name .. note, f.recipe.kind, f.dims, f.kernel, f.recipe.extra_frames, f.fingerprint }
  end
  return rows
end

---@param c moonreel.Collection
---@return any[][]
local function concept_rows(c)
  local rows = { { "concept", "method", "positives", "held-out AP" } }
  for _, concept in ipairs(c:concepts()) do
    local ap = concept.ap and ("%.3f"):format(concept.ap) or "-"
    rows[#rows + 1] = { concept.name, concept.method or "-", concept.positives or "-", ap }
  end
  return rows
end

---@param args table
function command.run(args)
  if args.collection then
    local c <close> = require("moonreel.open")(args.collection)
    local refused = { { "refused file", "problem" } }
    for _, video in ipairs(c.db:rows("SELECT path, problem FROM videos WHERE state = 'refused'")) do
      refused[#refused + 1] = { video.path, (video.problem:gsub("^/.-: ", "")) }
    end
    print_contents(c)
    print_table(feature_rows(c), args.all)
    print_table(concept_rows(c), true)
    print_table(refused, args.all)
    print()
  end
  local variants, threads = base.variants(), format.count(base.threads(), "thread")
  print(
    ("moonreel %s: %s, %s kernels"):format(
      require("moonreel.version"),
      threads,
      variants[#variants]
    )
  )
  print(("device %s: %s"):format(require("moonreel.device").use()))
end

return command
