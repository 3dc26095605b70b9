-- Ways to make a command fail in the middle of its work on a collection.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local faults = {}

faults.MOONREEL = support.root .. "/scripts/moonreel"

-- A copy of a collection, or a free path if there is none.
function faults.copy(collection)
  local path = support.path("c.reel")
  if collection then support.execute { "cp", "-R", collection, path } end
  return path
end

-- Runs the command undisturbed, and returns how long it took.
function faults.none(words)
  local started = base.clock()
  local _, problems, status = support.execute(tables.extend({ faults.MOONREEL }, words))
  assert(status == 0, problems)
  return base.clock() - started
end

-- Returns the output, and whether the command was still running.
function faults.kill_after(seconds, words)
  local command =
    { "timeout", "--foreground", "--signal=KILL", ("%.4f"):format(seconds + 1e-3), faults.MOONREEL }
  local output, _, status = support.execute(tables.extend(command, words))
  return output, status ~= 0
end

local PRIVATE_MOUNTS = { "unshare", "--map-root-user", "--mount" }

function faults.can_fill_a_disk()
  local mount = { "mount", "-t", "tmpfs", "none", support.path() }
  return select(3, support.execute(tables.extend(tables.merge(PRIVATE_MOUNTS), mount))) == 0
end

-- The folder is covered by a small file system for the command alone, and gets its files afterwards.
local ON_A_SMALL_DISK = [[
folder=$1 free=$2 kept=$3; shift 3
cp -R "$folder/." "$kept" && mount -t tmpfs -o size=64m none "$folder" && cp -R "$kept/." "$folder" &&
  mount -o remount,size=$(($(df -k --output=used "$folder" | tail -1) + free))k "$folder" || exit 99
"$@"
status=$?
rm -R "$kept" && cp -R "$folder" "$kept" && exit $status
]]

-- Runs the command with only so much room beside the collection. Returns its errors and status.
function faults.fill_disk(collection, free_kilobytes, words)
  local folder, kept = files.parent(collection), support.path()
  local script =
    { "sh", "-c", ON_A_SMALL_DISK, "sh", folder, free_kilobytes, kept, faults.MOONREEL }
  local _, problems, status =
    support.execute(tables.extend(tables.extend(tables.merge(PRIVATE_MOUNTS), script), words))
  files.remove(folder)
  assert(os.rename(kept, folder))
  return problems, status
end

return faults
