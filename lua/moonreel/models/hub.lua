-- Fetches files from the Hugging Face hub, or from the mirror in HF_ENDPOINT, with curl.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local json = require("dkjson")
local log = require("moonreel.util.log")

local hub = {}

local CHUNK, LONGEST_LISTING, NOT_INSTALLED = 1 << 20, 16 << 20, 127

-- The token goes through a pipe, where other users cannot see it. curl keeps it from other hosts.
local CURL = [[{ [ -z "$HF_TOKEN" ] || printf 'Authorization: Bearer %%s\n' "$HF_TOKEN"; } |
  curl --disable --silent --show-error --fail --globoff --header @- --location --proto-redir =%s \
  --connect-timeout 30 --speed-limit 1 --speed-time 120 --url %s 2>%s]]

---@param path string
---@return string
local function address(path)
  local endpoint = os.getenv("HF_ENDPOINT") or ""
  return (endpoint == "" and "https://huggingface.co" or endpoint:gsub("/+$", "")) .. path
end

---@param url string
---@param limit integer The most bytes to accept.
---@param scratch string A folder.
---@param take fun(chunk: string, received: integer)
---@return integer received
local function fetch(url, limit, scratch, take)
  local complaints, received = scratch .. "/curl.log", 0
  local redirects = url:find("^https:") and "https" or "http,https"
  local command = CURL:format(redirects, format.shell(url), format.shell(complaints))
  local pipe <close> = assert(io.popen(command))
  for chunk in pipe:lines(CHUNK) do
    received = received + #chunk
    if received > limit then errors.fail("%s: longer than the %d bytes expected", url, limit) end
    take(chunk, received)
  end
  local succeeded, _, status = pipe:close()
  local problem = files.read_text(complaints):gsub("^curl: %(%d+%) ", ""):match("[^\n]*")
  files.remove(complaints)
  if status == NOT_INSTALLED then errors.fail("downloading a model needs curl; install it") end
  if problem:find("error: 40[134]") then
    problem = problem .. "; check the name, and set HF_TOKEN if the model is private or gated"
  end
  if not succeeded then errors.fail("%s: %s", url, problem) end
  return received
end

---@class moonreel.HubFile
---@field size integer
---@field sha256? string Large files have one.

---The files of a repository, by path.
---@param repository string
---@param revision string
---@param scratch string
---@return table<string, moonreel.HubFile>
function hub.list(repository, revision, scratch)
  local url = address(("/api/models/%s/tree/%s?recursive=true"):format(repository, revision))
  local chunks, found = {}, {}
  fetch(url, LONGEST_LISTING, scratch, function(chunk)
    chunks[#chunks + 1] = chunk
  end)
  local read = errors.try(function()
    for _, entry in pairs((json.decode(table.concat(chunks)))) do
      local size = entry.type == "file" and assert(math.tointeger(entry.size))
      found[entry.path .. ""] = size and { size = size, sha256 = entry.lfs and entry.lfs.oid }
        or nil
    end
  end)
  if not read then errors.fail("%s: the answer is not a list of files", url) end
  return found
end

---@param path string
---@return string
local function sha256(path)
  local pipe <close> = assert(io.popen("sha256sum <" .. format.shell(path)))
  return pipe:read("a"):match("^%x*")
end

---Downloads one file into `folder`, and checks it against the listing.
---@param repository string
---@param revision string
---@param path string
---@param listed moonreel.HubFile
---@param folder string
function hub.download(repository, revision, path, listed, folder)
  local url = address(("/%s/resolve/%s/%s"):format(repository, revision, path))
  local target, progress <close> = folder .. "/" .. path, log.progress(path, "megabyte")
  files.write(target, function(file)
    return fetch(url, listed.size, folder, function(chunk, received)
      files.must(target, file:write(chunk))
      progress:update(received / listed.size, received // 1000000)
    end) == listed.size or errors.fail("%s: the download was cut short; try again", url)
  end)
  if listed.sha256 and sha256(target) ~= listed.sha256 then
    errors.fail("%s: the download does not match its checksum; try again", url)
  end
end

return hub
