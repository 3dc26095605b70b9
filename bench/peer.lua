-- A peer is a Python process that stays warm, and times its own work when asked.
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local json = require("dkjson")
local npy = require("moonreel.util.npy")

local Peer = {}
Peer.__index = Peer

function Peer:ask(request)
  self.requests:write(request, "\n"):flush()
  local reply = assert(self.replies:read("l"), "the peer failed")
  return json.decode(reply)
end

function Peer:time(repeats)
  return self:ask(repeats).seconds
end

-- Arrays travel as .npy files, at any depth of the value.
local function replace(value, is_leaf, change)
  if is_leaf(value) then return change(value) end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, field in pairs(value) do
    copy[key] = replace(field, is_leaf, change)
  end
  return copy
end

function Peer:result()
  local reply = self:ask("result")
  local result = replace(reply.result, function(value)
    return type(value) == "table" and value.npy
  end, function(value)
    return npy.load(value.npy)
  end)
  return reply.seconds, result
end

function Peer:__close()
  self.requests:close()
  self.replies:close()
  files.remove(self.folder)
end

function Peer.start(scripts, name, inputs, threads)
  local folder, saved = files.temporary_folder(), 0
  local sent = replace(inputs, function(value)
    return type(value) == "userdata"
  end, function(matrix)
    saved = saved + 1
    local path = ("%s/input%d.npy"):format(folder, saved)
    npy.save(path, matrix)
    return { npy = path }
  end)
  files.write(folder .. "/inputs.json", json.encode(sent))
  local pipe = folder .. "/replies"
  assert(os.execute("mkfifo " .. format.shell(pipe)))
  local command = ("%s %s %s %s %d 3>%s >&2"):format(
    format.shell(os.getenv("MOONREEL_PEERS") .. "/bin/python"),
    format.shell(scripts .. "/serve.py"),
    name:gsub("-", "_") .. "_peer",
    format.shell(folder),
    threads,
    format.shell(pipe)
  )
  local requests = assert(io.popen(command, "w"))
  return setmetatable({ requests = requests, replies = io.open(pipe), folder = folder }, Peer)
end

return Peer
