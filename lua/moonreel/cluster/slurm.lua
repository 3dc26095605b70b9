-- Runs a job under Slurm: an array of its unfinished shards, then a merge that depends on the array.
-- The merge submits whatever is left, so nothing needs the process that began it.
local Job = require("moonreel.cluster.job")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local lfs = require("lfs")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.SlurmOptions
---@field sbatch? string[] Options for sbatch, such as "--partition=long". Default: the last ones given.
---@field device? "auto"|"cpu"|"cuda" Where the tasks compute (default `auto`).
---@field wait? boolean Default: true.

local slurm = {}

local OPTIONS = {
  device = { "string", default = "auto", choices = { "auto", "cpu", "cuda" } },
  sbatch = { "table" },
  wait = { "boolean", default = true },
}
local MOST_ATTEMPTS = 3
local SHORTEST_PAUSE, LONGEST_PAUSE = 0.5, 30 -- seconds between questions to the controller

---@param words string[]
---@return string
local function command_line(words)
  return table.concat(tables.map(words, format.shell), " ")
end

---@param words string[]
---@return string output
local function execute(words)
  local pipe = assert(io.popen(command_line(words) .. " </dev/null"))
  local output = pipe:read("a")
  local succeeded, _, status = pipe:close()
  if status == 127 then
    errors.fail("%s is not on the PATH; without Slurm, use --shards and moonreel shard", words[1])
  end
  if not succeeded then errors.fail("%s failed, for the reason above", words[1]) end
  return output
end

---@param root string
---@return string
local function job_name(root)
  return "moonreel-" .. base.digest(root):sub(1, 8)
end

---@param root string
---@return boolean
local function is_queued(root)
  return execute({ "squeue", "--noheader", "--format=%i", "--name=" .. job_name(root) }):find("%d")
    ~= nil
end

---The same interpreter and the same moonreel as this process has.
---@param root string
---@param sbatch string[]
---@param device string
---@return string
local function batch_script(root, sbatch, device)
  local lines, first = { "#!/bin/sh" }, 0
  for _, option in ipairs(sbatch) do
    if type(option) ~= "string" or not option:find("^%-%C*$") then
      errors.fail("slurm: '%s' is not an sbatch option, such as --partition=long", option)
    end
    lines[#lines + 1] = "#SBATCH " .. option
  end
  while arg and arg[first - 1] do
    first = first - 1
  end
  local start = command_line {
    "env",
    "LUA_PATH_5_4=" .. package.path,
    "LUA_CPATH_5_4=" .. package.cpath,
    first < 0 and arg[first] or "lua5.4",
    root .. "/slurm/moonreel.lua",
  }
  return table.concat(
    tables.extend(lines, {
      command_line { "cd", lfs.currentdir() } .. " || exit",
      ('exec %s "$@" ${SLURM_ARRAY_TASK_ID:-} --jobs "${SLURM_CPUS_ON_NODE:-1}" --device %s\n'):format(
        start,
        device
      ),
    }),
    "\n"
  )
end

---Only the options of an earlier script are kept: the collection or moonreel may have moved since.
---@param script string
---@return string[]
local function options_in(script)
  local found = {}
  for option in (files.kind(script) and files.read_text(script) or ""):gmatch("\n#SBATCH (%C*)") do
    found[#found + 1] = option
  end
  return found
end

---@param root string
---@param words string[] Options, then the script's arguments.
---@param arguments string[]
---@return string id
local function sbatch(root, words, arguments)
  local command = { "sbatch", "--parsable", "--job-name=" .. job_name(root), "--open-mode=append" }
  table.insert(tables.extend(command, words), root .. "/slurm/run.sh")
  return execute(tables.extend(command, arguments)):match("%d+")
end

---@param root string
---@param job moonreel.Job
---@param attempt integer
local function submit(root, job, attempt)
  bundle.save(job.path .. "/attempt.bundle", "attempt", attempt)
  local left, logs = job:unfinished(), "--output=" .. root:gsub("%%", "%%%%") .. "/slurm/"
  local merge = { logs .. "merge.log" }
  if #left > 0 then
    local array = { "--array=" .. table.concat(left, ","), logs .. job.stage .. "-%a.log" }
    merge[2] = "--dependency=afterany:" .. sbatch(root, array, { "shard", root })
  end
  sbatch(root, merge, { "merge", root, "--under-slurm" })
  log.note("submitted %s to %s, and their merge", format.count(#left, "shard"), job.stage)
end

---What the merge that Slurm starts does: submits failed shards again, or merges and goes on.
---@param c moonreel.Collection
---@param merge fun(c: moonreel.Collection) Commits the shards.
function slurm.continue(c, merge)
  local root = c.storage.root
  local job = Job.find(root)
  if not job then return end
  local left = job:unfinished()
  if #left > 0 then
    local attempt = bundle.load(job.path .. "/attempt.bundle", "attempt")
    if attempt >= MOST_ATTEMPTS then errors.fail("shard %d failed %d times", left[1], attempt) end
    return submit(root, job, attempt + 1)
  end
  merge(c)
  job = Job.find(root)
  if job then submit(root, job, 1) end
end

---@param c moonreel.Collection
local function follow(c)
  local root, pause = c.storage.root, SHORTEST_PAUSE
  local progress <close> = log.progress("slurm", "shard")
  while is_queued(root) do
    local found, job = errors.try(Job.find, root) -- a merge may be replacing it
    if found and job then
      local done = #job.shards - #job:unfinished()
      progress:update(done / #job.shards, done)
    end
    base.sleep(pause)
    pause = math.min(pause * 1.05, LONGEST_PAUSE)
  end
  local job = Job.find(root)
  if not job then return end
  local shard = job:unfinished()[1]
  local name = shard and ("%s-%d.log"):format(job.stage, shard) or "merge.log"
  local problem = "the job did not finish; see %s/slurm/%s, then run: moonreel merge %s --slurm"
  errors.fail(problem, c.path, name, c.path)
end

---@param c moonreel.Collection
---@param opts? moonreel.SlurmOptions
function slurm.run(c, opts)
  local checked, root = options.check("slurm", opts, OPTIONS), c.storage.root
  local job = Job.find(root)
  if not job then return end
  if not is_queued(root) then
    local script = root .. "/slurm/run.sh"
    local content = batch_script(root, checked.sbatch or options_in(script), checked.device)
    files.make_folder(root .. "/slurm")
    files.write(root .. "/slurm/moonreel.lua", 'os.exit(require("moonreel.cli")(arg), true)\n')
    files.write(script, content)
    submit(root, job, 1)
  end
  if not checked.wait then return end
  log.note("Ctrl-C only stops watching; 'scancel --name=%s' stops the work", job_name(root))
  base.interruptible(follow, c)
end

return slurm
