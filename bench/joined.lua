-- Videos with known shot boundaries, joined from unedited clips by cuts, dissolves, fades and
-- wipes, with flashes inside some shots. The shot detector's constants are chosen on these alone.
local base = require("moonreel.native.base")
local csv = require("moonreel.util.csv")
local files = require("moonreel.util.files")
local media = require("moonreel.media")
local tables = require("moonreel.util.tables")

local joined = {}

local SHOTS, RATE, SAME_GROUP, SAME_CLASS = 16, 30, 0.25, 0.5
local WIPES = { "wipeleft", "wiperight", "wipeup", "wipedown", "circleopen", "diagtl", "vertopen" }
local COLOURS = { "white", "navy", "red" }
local OVERLAYS = { -- nothing, a letterbox, or a ticker and a logo
  "null",
  "drawbox=0:0:192:18:black:fill,drawbox=0:126:192:18:black:fill",
  "drawbox=0:122:192:16:white:fill,drawbox=160:8:22:14:red:fill",
}
local TYPES = { "cut", "cut", "cut", "cut", "dissolve", "dissolve", "dissolve", "fade", "wipe" }

local function choose(random, list)
  return list[random:integer(#list)]
end

local function between(random, low, high)
  return math.floor(low * (high / low) ^ random:uniform())
end

local function clips_in(folder)
  local clips = {}
  for _, row in csv.open(folder .. "/labels.csv", { { "file", "label", "group" } }).rows do
    clips[#clips + 1] = { path = folder .. "/" .. row.file, label = row.label, group = row.group }
  end
  local jobs = tables.map(clips, function(clip)
    return { path = clip.path, whole = true }
  end)
  local scanner <close> = media.scan(jobs, { sizes = {}, thumbnail = 0 })
  for event in scanner.next, scanner do
    clips[event.job].frames = event.frames
  end
  return tables.filter(clips, function(clip)
    return clip.frames >= 70
  end)
end

-- Neighbouring shots of a programme often look alike, so many come from the same class, and some
-- from the same group: mirrored and framed anew, those stand for a second camera on one scene.
local function next_clip(random, clips, previous)
  local draw = random:uniform()
  local same_group, same_class = draw < SAME_GROUP, draw < SAME_CLASS
  while true do
    local clip = choose(random, clips)
    if not previous then return clip, false end
    if
      (clip.group == previous.group) == same_group
      and (clip.label == previous.label) == same_class
    then
      return clip, same_group
    end
  end
end

local function next_transition(random)
  local kind = choose(random, TYPES)
  if kind == "cut" then return { kind = kind, frames = 0 } end
  if kind == "dissolve" then
    return { kind = kind, effect = "fade", frames = between(random, 3, 40) }
  end
  local effect = choose(random, kind == "wipe" and WIPES or { "fadeblack", "fadewhite" })
  return { kind = kind, effect = effect, frames = between(random, 8, 36) }
end

-- What happens within shots of edited video, and must not be taken for a boundary.
local function shot_filter(random, frames, middle)
  local chain = {}
  local function sometimes(chance, filter, ...)
    if random:uniform() < chance then chain[#chain + 1] = filter:format(...) end
  end
  local move = between(random, 10, 60)
  local progress = ("clip((%%s-%d)/%d,0,1)"):format(middle - move // 2, move)
  sometimes(0.15, "loop=loop=-1:size=1")
  sometimes(1, "trim=end_frame=%d,settb=1/%d,setpts=N", frames, RATE)
  sometimes(0.3, "crop=iw/2:ih/2:x='iw/2*%s'", choose(random, { "0.5", progress:format("n") }))
  sometimes(1, "scale=192:144:flags=area,setsar=1")
  local zoom = "zoompan=z='1+%s':x='(iw-iw/zoom)/2':y='(ih-ih/zoom)/2':d=1:s=192x144:fps=%d"
  sometimes(0.12, zoom, progress:format("in"), RATE)
  sometimes(0.15, "eq=contrast=0.5:brightness=-0.2:saturation=0.5")
  sometimes(
    0.1,
    "eq=brightness='%.2f*%s':eval=frame",
    random:uniform() / 2 - 0.25,
    progress:format("n")
  )
  sometimes(
    0.15,
    "drawbox=10:105:150:24:%s:fill:enable='gte(n,%d)'",
    choose(random, COLOURS),
    middle
  )
  local flash, last = 0.15 + 0.6 * random:uniform(), middle + random:integer(3) - 1
  sometimes(0.3, "eq=brightness=%.2f:enable='between(n,%d,%d)'", flash, middle, last)
  return table.concat(chain, ",") .. (",settb=1/%d,setpts=N,format=yuv444p"):format(RATE)
end

local function write_video(path, clips, random)
  local inputs, graph, truth = {}, {}, {}
  local clip, second_camera, length, into = nil, false, 0, { frames = 0 }
  for shot = 1, SHOTS do
    local same_scene
    clip, same_scene = next_clip(random, clips, clip)
    second_camera = same_scene and not second_camera
    local out = shot < SHOTS and next_transition(random) or { frames = 0 }
    local alone = between(random, 14, 140)
    local frames = math.min(into.frames + alone + out.frames, clip.frames)
    out.frames = math.min(out.frames, frames - into.frames - 14)
    inputs[shot] = ("-threads 1 -r %d -i '%s'"):format(RATE, (clip.path:gsub("'", "'\\''")))
    local filter = shot_filter(random, frames, (into.frames + frames - out.frames) // 2)
    if second_camera then filter = "hflip,crop=iw*0.7:ih*0.7:0:ih*0.25," .. filter end
    graph[#graph + 1] = ("[%d]%s[%s%d]"):format(shot - 1, filter, shot > 1 and "s" or "j", shot)
    length = length - into.frames
    if shot > 1 then
      local join = into.effect
          and ("xfade=%s:%f:%f"):format(into.effect, into.frames / RATE, length / RATE)
        or ("concat,settb=1/%d,setpts=N"):format(RATE)
      graph[#graph + 1] = ("[j%d][s%d]%s[j%d]"):format(shot - 1, shot, join, shot)
      truth[#truth + 1] = csv.line { files.name(path), into.kind, length, length + into.frames }
    end
    length, into = length + frames, out
  end
  graph[#graph + 1] = ("[j%d]%s"):format(SHOTS, choose(random, OVERLAYS))
  local command = 'ffmpeg -nostdin -v error -y %s -filter_complex_threads 1 -filter_complex "%s"'
    .. " -r %d -pix_fmt yuv420p -c:v mpeg4 -q:v 3 -threads 1 '%s'"
  local quoted = path:gsub("'", "'\\''")
  assert(
    os.execute(command:format(table.concat(inputs, " "), table.concat(graph, ";"), RATE, quoted))
  )
  return table.concat(truth)
end

---Writes `count` videos and their boundaries.csv into `folder`, unless they are there.
---@param source string A folder of clips, with a labels.csv of file, label and group.
---@param folder string
---@param count integer
function joined.make(source, folder, count)
  if files.kind(folder .. "/boundaries.csv") then return end
  files.make_folder(folder)
  local clips, lines = clips_in(source), { "file,type,first_frame,last_frame\n" }
  for number = 1, count do
    local path = ("%s/joined%02d.mp4"):format(folder, number)
    lines[#lines + 1] = write_video(path, clips, base.random(number))
  end
  files.write(folder .. "/boundaries.csv", table.concat(lines))
end

return joined
