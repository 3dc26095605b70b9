local base = require("moonreel.native.base")
local clips = require("spec.native.media.clips")
local media = require("moonreel.media")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

-- A clip of smooth random textures, which stand in for scenes: `[a]`, `[b]` and `[c]` in `graph`.
local function film(graph, ...)
  local sources = ""
  for seed, name in ipairs { "a", "b", "c" } do
    if graph:find("[" .. name .. "]", 1, true) then
      local random, bytes = base.random(seed), {}
      for index = 0, 60 * 20 * 3 - 1 do
        bytes[index + 1] = string.char(random:integer(130) + (index % 3 == seed - 1 and 100 or 10))
      end
      local picture = media.resize(base.image(60, 20, table.concat(bytes)), 384, 128)
      local source = "movie=%s,format=yuv444p,loop=59:1,settb=1/25,setpts=N,fps=25[%s];"
      sources = sources .. source:format(support.write("scene.png", media.png(picture)), name)
    end
  end
  return clips.draw("film.mp4", sources .. graph .. " -pix_fmt yuv420p -preset ultrafast", ...)
end

local DRIFT = "crop=128:96:n/2:0"

local function joined(effect, frames)
  return film("[a]%s[x];[b]%s[y];[x][y]xfade=%s:%f:1", DRIFT, DRIFT, effect, frames / 25)
end

describe("shot detection", function()
  it("finds cuts to the frame, in short videos and long ones", function()
    assert.same({ 0, 8, 15 }, clips.first_frames(clips.draw("short.mp4", clips.cuts { 8, 7, 6 })))
    local shots = media.shots(clips.draw("long.mp4", clips.cuts { 140, 130, 10, 30 }))
    assert.same({ 0, 140, 270, 280 }, tables.pluck(shots, "first_frame"))
    assert.same({ nil, "cut" }, { shots[1].transition, shots[2].transition })
    assert.same({ 0 }, clips.first_frames(clips.draw("one.mp4", clips.scene(1, 1))))
  end)

  it("finds cuts between plain cards", function()
    local graph =
      "color=red:64x48:d=1[r];color=blue:64x48:d=1[b];color=s=64x48:d=1[k];[r][k][b]concat=3"
    assert.same({ 0, 25, 50 }, clips.first_frames(clips.draw("cards.mp4", graph)))
  end)

  for _, case in ipairs {
    { "fade", 4, "blend" },
    { "fade", 30, "blend" },
    { "wipeleft", 16, "blend" },
    { "circleopen", 24, "blend" },
    { "fadeblack", 24, "fade" },
    { "fadewhite", 12, "fade" },
  } do
    local effect, frames, transition = table.unpack(case)
    it(("puts one boundary inside FFmpeg's %s of %d frames"):format(effect, frames), function()
      local shots = media.shots(joined(effect, frames))
      assert.equal(2, #shots)
      assert.equal(transition, shots[2].transition)
      assert.near(25 + frames / 2, shots[2].first_frame, frames / 2)
    end)
  end

  it(
    "makes a shot of a long pause between fades, but not of the fades at a video's ends",
    function()
      local graph = "[a]%s,fade=in:0:10,fade=out:48:12,tpad=stop=60[x];"
        .. "[b]%s,fade=in:0:12,fade=out:45:10[y];[x][y]concat"
      support.assert_close({ 0, 60, 120 }, clips.first_frames(film(graph, DRIFT, DRIFT)), 2)
    end
  )

  it("ignores flashes, and still finds the cut after them", function()
    local flashes = "eq=brightness=0.3:enable='eq(n,8)+eq(n,11)',"
      .. "eq=brightness=1:enable='between(n,25,27)',eq=brightness=0.6:enable='between(n,45,49)'"
    local path = film("[a]%s,%s[x];[b]%s[y];[x][y]concat", DRIFT, flashes, DRIFT)
    assert.same({ 0, 60 }, clips.first_frames(path))
  end)

  it("ignores a fast pan, a light being switched on and a caption", function()
    for _, filter in ipairs {
      "crop=128:96:'clip(n-15,0,25)*10':0",
      DRIFT .. ",eq=brightness=-0.2:contrast=0.6:enable='lt(n,30)'",
      DRIFT .. ",drawbox=8:70:100:16:white:fill:enable='gt(n,30)'",
    } do
      assert.same({ 0 }, clips.first_frames(film("[a]%s", filter)))
    end
  end)

  it("reads frames of any shape", function()
    for _, size in ipairs { "1:1", "3:700", "1031:3", "517:389" } do
      local graph = "testsrc=d=0.3,scale=%s,setsar=1,format=yuv444p -c:v ffv1"
      assert.same({ 0 }, clips.first_frames(clips.draw("odd.mkv", graph, size)))
    end
  end)

  it("measures the same change as its plain reference under every kernel variant", function()
    local native, random = require("moonreel.native.media"), base.random(4)
    -- The grid is 64x48, within margins of 7 and 4.
    local function grid(levels)
      local values = {}
      for index = 1, 78 * 56 do
        values[index] = string.char((random:integer(levels) - 1) * (255 // (levels - 1)))
      end
      return table.concat(values)
    end
    for _, levels in ipairs { 2, 16, 256 } do
      local a, b, plain = grid(levels), grid(levels), nil
      local moved = a:sub(-(2 * 78 + 5)) .. a:sub(1, -(2 * 78 + 5) - 1)
      support.each_variant(function()
        plain = plain or native.match_blocks(a, b)
        assert.equal(plain, native.match_blocks(a, b))
        assert.equal(0, native.match_blocks(a, moved))
        assert.equal(3 * 64 * 48, native.match_blocks(("\5"):rep(#a), ("\8"):rep(#a)))
      end)
    end
  end)
end)
