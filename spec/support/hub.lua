-- A stand-in for the model hub on the loopback interface: lua5.4 hub.lua FOLDER.
-- It prints its port, serves FOLDER as every repository, and ends when asked for /stop. The owner's
-- name chooses a fault.
local files = require("moonreel.util.files")
local json = require("dkjson")
local socket = require("socket")

local folder, server = arg[1], assert(socket.bind("127.0.0.1", 0))

local function read(path)
  local file <close> = assert(io.open(folder .. "/" .. path, "rb"))
  return file:read("a")
end

local function listing()
  local entries = { { type = "directory", path = "onnx", size = 0 } }
  entries[2] = { type = "file", path = "onnx/../../vision_model.onnx", size = 1 }
  for _, prefix in ipairs { "", "onnx/" } do
    for _, name in ipairs(files.list(folder .. "/" .. prefix)) do
      if name ~= "onnx" then
        local sum <close> = assert(io.popen(("sha256sum <'%s/%s'"):format(folder, prefix .. name)))
        local digest = sum:read("a"):sub(1, 64)
        local lfs = prefix ~= "" and { oid = digest } or nil
        entries[#entries + 1] =
          { type = "file", path = prefix .. name, size = #read(prefix .. name), lfs = lfs }
      end
    end
  end
  return json.encode(entries)
end

local function reply(status, body, length)
  local head = "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
  return head:format(status, length or #body) .. body
end

local function answer(target, headers)
  local owner = target:match("^/api/models/(%w+)") or target:match("^/(%w+)")
  if owner == "gated" and not headers:find("Authorization: Bearer open sesame", 1, true) then
    return reply("401 Unauthorized", "")
  elseif owner == "absent" or owner == "stop" then
    return reply("404 Not Found", "")
  elseif target:find("^/api/") then
    return reply("200 OK", owner == "portal" and "<html>Log in</html>" or listing())
  elseif target:find("/resolve/") then
    return reply("302 Found\r\nLocation: " .. target:gsub("/resolve/", "/blob/"), "")
  end
  local body = read(target:match("/blob/main/(.*)"))
  local fault = target:find("vision_model") and owner
  if fault == "dropped" then return reply("200 OK", body:sub(1, 20), #body) end
  local faulty = { short = body:sub(1, 20), long = body .. "more", altered = body:reverse() }
  return reply("200 OK", faulty[fault] or body)
end

server:settimeout(120)
print((select(2, server:getsockname())))
io.stdout:flush()
for client in server.accept, server do
  local target, headers = client:receive():match("^GET (%S+)"), ""
  repeat
    local line = client:receive()
    headers = headers .. line
  until line == ""
  client:send(answer(target, headers))
  client:close()
  if target == "/stop" then break end
end
