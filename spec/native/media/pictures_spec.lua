local base = require("moonreel.native.base")
local clips = require("spec.native.media.clips")
local media = require("moonreel.media")
local support = require("spec.support")

-- Both routes to a frame: seeking, and scanning.
local function both_ways(path, check)
  check(media.frame(path))
  check(clips.key_frames(path)[1])
end

local function noise(random, width, height)
  local bytes = {}
  for index = 1, width * height * 3 do
    bytes[index] = string.char(random:integer(256) - 1)
  end
  return base.image(width, height, table.concat(bytes))
end

-- The colour of Y'CbCr values from 0 to 1 and -0.5 to 0.5, by the definition of the matrix.
local function rgb_of(y, cb, cr, kr, kb)
  local red, blue = y + 2 * (1 - kr) * cr, y + 2 * (1 - kb) * cb
  return { 255 * red, 255 * (y - kr * red - kb * blue) / (1 - kr - kb), 255 * blue }
end

local function flat(name, format, values, tags)
  local graph = "color=s=%s:d=0.2,format=%s,lutyuv=y=%d:u=%d:v=%d -c:v ffv1 %s"
  return clips.draw(
    name,
    graph,
    values.size or "32x32",
    format,
    values[1],
    values[2],
    values[3],
    tags
  )
end

describe("pictures from media", function()
  it("are upright under every display matrix", function()
    local bytes = support.read(clips.draw("plain.mp4", clips.CORNERS))
    local at = bytes:find("tkhd", 1, true) + 44
    for expected, m in pairs {
      RGBB = { 1, 0, 0, 1 },
      BRBG = { 0, 1, -1, 0 },
      GBRB = { 0, -1, 1, 0 },
      BBGR = { -1, 0, 0, -1 },
      GRBB = { -1, 0, 0, 1 },
    } do
      local matrix = (">i4i4i4i4i4"):pack(m[1] * 65536, m[2] * 65536, 0, m[3] * 65536, m[4] * 65536)
      local path = support.write("turned.mp4", bytes:sub(1, at - 1) .. matrix .. bytes:sub(at + 20))
      both_ways(path, function(image)
        assert.equal(expected, clips.corners(image))
        assert.equal(m[1] == 0 and 32 or 64, (image:size()))
      end)
      local thumbnail = media.shots(path, { thumbnail = 32 })[1].thumbnail
      assert.equal(expected, clips.corners(media.decode(thumbnail)))
    end
  end)

  it("follow a JPEG's EXIF orientation", function()
    local jpeg = support.read(clips.draw("plain.jpg", clips.CORNERS .. " -frames:v 1"))
    for tag, expected in ipairs { "RGBB", "GRBB", "BBGR", "BBRG", "RBGB", "BRBG", "BGBR", "GBRB" } do
      local exif = "Exif\0\0MM\0*" .. (">I4I2I2I2I4I2I2I4"):pack(8, 1, 0x112, 3, 1, tag, 0, 0)
      local tagged = "\xFF\xD8\xFF\xE1" .. (">I2"):pack(#exif + 2) .. exif .. jpeg:sub(3)
      assert.equal(expected, clips.corners(media.decode(tagged)))
    end
  end)

  it("have square pixels", function()
    local path = clips.draw("wide.mpg", "color=s=704x576:d=0.2,setdar=16/9 -c:v mpeg2video")
    local about = media.probe({ path })[1]
    assert.same({ 1024, 576 }, { about.width, about.height })
    assert.same({ 1024, 576 }, { media.frame(path, { size = 2000 }):size() })
    assert.same({ 352, 198 }, { clips.key_frames(path)[1]:size() })
  end)

  it("show one field of interlaced video, neither black nor combed", function()
    local combed =
      "color=s=64x64:d=0.2,format=yuv420p,geq='if(mod(Y,2),60,200)':128:128,setfield=tff"
    both_ways(clips.draw("fields.mp4", combed .. " -flags +ildct -crf 1"), function(image)
      assert.same({ 64, 64 }, { image:size() })
      for y = 1, 64 do
        assert.near((200 - 16) * 255 / 219, image:pixel(32, y), 3)
      end
    end)
  end)

  it("survive changes of size, format, range and matrix within a file", function()
    local parts, each = {}, {}
    for index, form in ipairs {
      "64:48:out_range=tv,format=yuv420p -colorspace bt470bg",
      "64:48:out_range=pc,format=yuvj422p -colorspace bt470bg",
      "800:600:out_color_matrix=bt709,format=yuv420p -colorspace bt709",
      "64:48:out_color_matrix=bt709,format=yuv444p10 -colorspace bt709",
    } do
      local graph = "color=0xC83250:d=0.04,format=rgb24,scale=%s -crf 1"
      parts[index], each[index] = clips.draw("part.h264", graph, form), { index - 1, index - 1 }
    end
    local path = clips.concatenate("camera.h264", table.unpack(parts))
    local frames = clips.key_frames { path = path, shots = each }
    for index = 1, 4 do
      clips.assert_colour({ 200, 50, 80 }, frames[index], 4)
    end
    assert.same({ 0 }, clips.first_frames(path))
  end)

  it("use each frame's range and matrix at any depth", function()
    for _, size in ipairs { "32x32", "800x64" } do
      local values = { 300, 412, 662, size = size }
      local full = flat("full.mkv", "yuv420p10", values, "-color_range pc -colorspace bt709")
      both_ways(full, function(image)
        clips.assert_colour(rgb_of(300 / 1023, -100 / 1023, 150 / 1023, 0.2126, 0.0722), image, 2.5)
      end)
      local limited = flat("tv.mkv", "yuv420p10", values, "-color_range tv -colorspace bt470bg")
      both_ways(limited, function(image)
        clips.assert_colour(rgb_of(236 / 876, -100 / 896, 150 / 896, 0.299, 0.114), image, 2.5)
      end)
    end
  end)

  it("are tone-mapped from PQ and HLG", function()
    -- ITU-R BT.2408's signal levels for an 18% grey card and for reference white.
    for transfer, levels in pairs { smpte2084 = { 0.38, 0.58 }, ["arib-std-b67"] = { 0.38, 0.75 } } do
      local tags = "-color_range tv -colorspace bt2020nc -color_primaries bt2020 -color_trc "
      for index, grey in ipairs { 255 * (26 / 203) ^ (1 / 2.4), 240 } do
        local luma = math.floor(64 + 876 * levels[index])
        both_ways(
          flat("hdr.mkv", "yuv420p10", { luma, 512, 512 }, tags .. transfer),
          function(image)
            clips.assert_colour({ grey, grey, grey }, image, 5)
          end
        )
      end
    end
  end)

  it("come from RGB, paletted and grey video too", function()
    for name, form in pairs {
      ["rgb.mkv"] = "format=bgr0 -c:v ffv1",
      ["moving.gif"] = "format=yuv420p,format=rgb8",
    } do
      both_ways(clips.draw(name, "%s,%s", clips.CORNERS, form), function(image)
        assert.equal("RGBB", clips.corners(image))
      end)
    end
    both_ways(
      clips.draw("grey.mkv", "color=gray:32x32:d=0.2,format=gray -c:v ffv1"),
      function(image)
        clips.assert_colour({ 128, 128, 128 }, image, 2)
      end
    )
  end)

  it("pass through PNG unchanged, and show white through transparency", function()
    local image = noise(base.random(1), 13, 7)
    assert.same(image:matrix():values(), media.decode(media.png(image)):matrix():values())
    local clear = clips.draw("clear.png", "color=black@0.25:8x8,format=rgba -frames:v 1")
    clips.assert_colour({ 191, 191, 191 }, media.frame(clear), 1)
  end)

  it("are resized so that a ramp stays a ramp", function()
    local bytes = {}
    for x = 0, 119 do
      bytes[x + 1] = string.char(2 * x):rep(3)
    end
    local small = media.resize(base.image(120, 1, table.concat(bytes)), 40, 3)
    for x = 3, 38 do
      assert.near(2 * (3 * x - 2), small:pixel(x, 2), 0.5)
    end
  end)

  it("are the same under every kernel variant", function()
    local paths, random, results = {}, base.random(2), {}
    for index, form in ipairs { "yuv420p", "yuv422p10", "yuv444p12", "yuv420p16" } do
      local graph = "testsrc=s=%dx67:d=0.04,format=%s,noise=alls=60,format=%s -c:v ffv1"
      paths[index] = clips.draw("odd.mkv", graph, 259 + 8 * index, "yuv444p", form)
    end
    local images = { noise(random, 1, 1), noise(random, 37, 5), noise(random, 64, 33) }
    support.each_variant(function(name)
      local digests = {}
      for _, size in ipairs { 5, 30, 129 } do
        for _, image in ipairs((media.frames(paths, { size = size }))) do
          digests[#digests + 1] = base.digest(media.png(image))
        end
        for _, image in ipairs(images) do
          digests[#digests + 1] = base.digest(media.png(media.resize(image, size, 11)))
        end
      end
      results[name] = digests
      assert.same(results.plain, digests)
    end)
  end)
end)
