-- Generated clips whose every frame is known.
local assert = require("luassert")
local media = require("moonreel.media")
local support = require("spec.support")

local clips = {}

-- Runs ffmpeg with these arguments, split at spaces, and returns the new file called `name`.
function clips.make(name, arguments, ...)
  local words, path = { "ffmpeg", "-v", "error" }, support.path(name)
  for word in arguments:format(...):gmatch("%S+") do
    words[#words + 1] = word
  end
  words[#words + 1] = "file:" .. path
  local _, problem, status = support.execute(words)
  assert(status == 0, problem)
  return path
end

-- The same from a filter graph, which may be followed by output options.
function clips.draw(name, graph, ...)
  return clips.make(name, "-filter_complex " .. graph, ...)
end

-- A file of the bytes of others, end to end.
function clips.concatenate(name, ...)
  local parts = {}
  for index, path in ipairs { ... } do
    parts[index] = support.read(path)
  end
  return support.write(name, table.concat(parts))
end

local SCENES = { "testsrc2", "smptebars", "mandelbrot", "rgbtestsrc" }

-- A graph of one of four unrelated scenes, at 25 frames a second.
function clips.scene(number, frames)
  local graph = "%s=s=128x96:r=25,trim=end_frame=%d,setsar=1,format=yuv420p"
  return graph:format(SCENES[number], frames)
end

-- A graph of scenes joined by cuts, from their lengths in frames.
function clips.cuts(lengths)
  local graph, inputs = "", ""
  for index, frames in ipairs(lengths) do
    graph = ("%s%s[s%d];"):format(graph, clips.scene((index - 1) % #SCENES + 1, frames), index)
    inputs = ("%s[s%d]"):format(inputs, index)
  end
  return ("%s%sconcat=n=%d"):format(graph, inputs, #lengths)
end

-- A graph in which frame n has the luma 16 + 2n, and the number that such a frame shows.
function clips.counter(frames, rate)
  return ("color=s=32x32:r=%s,trim=end_frame=%d,format=yuv420p,geq=16+2*N:128:128"):format(
    rate or 25,
    frames
  )
end

function clips.number_on(image)
  return math.floor(image:pixel(1, 1) * 219 / 255 / 2 + 0.5)
end

-- A graph of a 64x32 picture that is red at the top left, green at the top right and blue below.
clips.CORNERS = "color=blue:64x32:d=0.2,drawbox=0:0:32:16:red:fill,drawbox=32:0:32:16:lime:fill"

-- The strongest channel near each corner in reading order, such as "RGBB".
function clips.corners(image)
  local width, height = image:size()
  local letters = ""
  for _, at in ipairs { { 3, 3 }, { width - 2, 3 }, { 3, height - 2 }, { width - 2, height - 2 } } do
    local red, green, blue = image:pixel(at[1], at[2])
    letters = letters .. (red > math.max(green, blue) and "R" or green > blue and "G" or "B")
  end
  return letters
end

function clips.assert_colour(expected, image, tolerance)
  local width, height = image:size()
  support.assert_close(expected, { image:pixel(width // 2, height // 2) }, tolerance)
end

function clips.first_frames(job)
  return require("moonreel.util.tables").pluck(media.shots(job), "first_frame")
end

-- The key frame of each shot at the working size.
function clips.key_frames(job)
  return require("moonreel.util.tables").map(media.shots(job, { sizes = { 352 } }), function(shot)
    return shot.frames_at[352][1]
  end)
end

function clips.events(jobs, opts)
  local events = {}
  local scanner <close> = media.scan(jobs, opts)
  for event in scanner.next, scanner do
    events[#events + 1] = event
  end
  return events
end

return clips
