-- The labelled data sets of MOONREEL_DATA, each indexed once for all the figures that need it.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local csv = require("moonreel.util.csv")
local features = require("moonreel.index.features")
local files = require("moonreel.util.files")
local mr = require("moonreel")

local datasets = {}

local function setting(name)
  return os.getenv(name) or error(name .. " is not set; use scripts/figures", 0)
end

function datasets.folder(name)
  return setting("MOONREEL_DATA") .. "/" .. name
end

-- The rows of a data set's labels.csv: `file`, `label`, `split` and `group`, and the full `path`.
function datasets.rows(name)
  local rows, folder = {}, datasets.folder(name)
  for _, row in csv.open(folder .. "/labels.csv", { { "file", "label", "split", "group" } }).rows do
    row.path = folder .. "/" .. row.file
    rows[#rows + 1] = row
  end
  return rows
end

-- Returns the collection of a data set under a preset (default "standard"), with each file as one
-- shot, and the path of its labels. A second process waits for the first to finish indexing.
-- A collection made under another definition of the preset is replaced.
function datasets.open(name, preset)
  preset = preset or "standard"
  local stem = ("%s/%s-%s"):format(setting("MOONREEL_FIGURES"), name, preset)
  files.make_folder(files.parent(stem))
  local lock <close> = assert(io.open(stem .. ".lock", "w"))
  while not base.try_lock(lock) do
    assert(os.execute("sleep 2"))
  end
  local opts, marker = { preset = preset, whole = true }, stem .. ".reel/recipes"
  local wanted = bundle.fingerprint(features.requested(opts))
  local present = files.kind(marker) and files.read_text(marker)
  if present and present ~= wanted then files.remove(stem .. ".reel") end
  local c = mr.open(stem .. ".reel", { create = true })
  if present ~= wanted then
    c:index(datasets.folder(name), opts)
    files.write(marker, wanted)
  end
  return c, datasets.folder(name) .. "/labels.csv"
end

-- The rows of `datasets.rows`, each with the `position` of its shot in the collection.
function datasets.shots(c, name)
  local rows, position_of = datasets.rows(name), {}
  for shot in c:shots() do
    position_of[base.realpath(shot.file)] = shot.position
  end
  for _, row in ipairs(rows) do
    row.position = assert(position_of[base.realpath(row.path)], row.file .. " is not indexed")
  end
  return rows
end

return datasets
