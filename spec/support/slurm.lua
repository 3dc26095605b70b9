-- A private Slurm controller and one node, on loopback, with no authentication.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local support = require("spec.support")

local slurm = {}

local CONFIGURATION = [[
ClusterName=spec
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port1
SlurmdPort=$port2
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
ReturnToService=2
StateSaveLocation=$folder
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=other Nodes=node Default=YES State=DOWN
PartitionName=spec Nodes=node State=UP
]]

function slurm.is_installed()
  return files.kind("/usr/sbin/slurmctld") and files.kind("/usr/sbin/slurmd")
end

local function first_word_of(words)
  return support.execute(words):match("%S+")
end

-- Returns an object that stops the daemons when closed. Its `run` gives a command their address.
function slurm.start()
  local folder, port = support.path(), math.random(20000, 30000)
  files.write(folder .. "/slurm.conf", (CONFIGURATION:gsub("%$(%w+)", {
    host = first_word_of { "hostname", "-s" },
    user = first_word_of { "id", "-un" },
    folder = folder,
    port1 = port,
    port2 = port + 1,
  })))
  local cluster = {}
  function cluster.run(...)
    return support.execute { "env", "SLURM_CONF=" .. folder .. "/slurm.conf", ... }
  end
  function cluster.wait_until(what, holds)
    local deadline = base.clock() + 90
    while not holds() do
      assert(base.clock() < deadline, "gave up waiting until " .. what)
      base.sleep(0.1)
    end
  end
  setmetatable(cluster, {
    __close = function()
      cluster.run("scancel", "--partition=spec")
      cluster.run("scontrol", "shutdown")
    end,
  })
  cluster.run("/usr/sbin/slurmctld", "-c")
  cluster.run("/usr/sbin/slurmd", "-N", "node")
  cluster.wait_until("the node is idle", function()
    return cluster.run("sinfo", "--noheader", "--partition=spec", "--format=%t"):find("^idle\n")
  end)
  return cluster
end

return slurm
