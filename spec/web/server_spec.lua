local browsable = require("spec.support.browsable")
local files = require("moonreel.util.files")
local media = require("moonreel.media")
local served = require("spec.support.served")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("moonreel serve", function()
  local c, folder, server, gate

  lazy_setup(function()
    c, folder = browsable.files()
    -- The strategy says that it has begun, then waits until the spec lets it go on.
    gate = support.path("gate")
    support.execute { "mkfifo", gate }
    local source =
      "return function(c) local f <close> = io.open(%q); f:read('a'); return c:like 'shot1_1' end"
    server = served.start(c.path, "--strategy", support.write("slow.lua", source:format(gate)))
  end)

  lazy_teardown(function()
    assert.equal(0, server:stop())
  end)

  local function act(action)
    return server:call("step", { actions = { action } }).results[1]
  end

  it("listens on the loopback address alone", function()
    local port = tonumber(server.url:match("^http://127%.0%.0%.1:(%d+)/" .. ("%x"):rep(32) .. "/$"))
    local listening = (" (%%x+):%04X 0+:0000 0A "):format(port)
    assert.equal("0100007F", support.read("/proc/net/tcp"):match(listening))
  end)

  it("needs its token for everything", function()
    local origin, token = server.url:match("^(http://[^/]+)/(%x+)")
    for _, prefix in ipairs { "", "/" .. token:sub(2), "/" .. token .. "0", "/" .. ("0"):rep(32) } do
      assert.equal(403, (served.request(origin .. prefix .. "/")))
      assert.equal(403, (served.request(origin .. prefix .. "/file?shot=shot1_1")))
      assert.equal(403, (served.request(origin .. prefix .. "/api/step", { "-d", "{}" })))
    end
    local status, _, headers = server:request("")
    assert.equal(200, status)
    assert.matches("default-src 'none'", headers["content-security-policy"], 1, true)
  end)

  it("checks Host and Origin, and lets a tunnel change the port", function()
    for header, status in pairs {
      ["Host: localhost:9"] = 200,
      ["Host: elsewhere.invalid"] = 403,
      ["Host: localhost.invalid"] = 403,
      ["Origin: " .. server.url:match("^http://[^/]+")] = 200,
      ["Origin: http://127.0.0.1:9"] = 403,
      ["Origin: null"] = 403,
    } do
      assert.equal(status, (server:request("api/step", "-d", "{}", "-H", header)), header)
      assert.equal(status, (server:request("main.js", "-H", header)), header)
    end
    assert.equal(405, (server:request("api/step")))
  end)

  it("serves and reads no file that a request names", function()
    local outside = support.write("outside.png", support.read(folder .. "/c.png"))
    for route, status in pairs {
      ["../gate.lua"] = 404,
      ["..%2fgate.lua"] = 404,
      ["file?shot=" .. outside] = 400,
      ["example?name=../catalogue.sqlite"] = 400,
    } do
      assert.equal(status, (server:request(route)), route)
    end
    assert.matches("drop the image", act({ type = "search", files = { outside } }).problem)
    assert.matches("has no shot", act({ type = "search", like = { outside } }).problem)
  end)

  it("runs no Lua that a request names or holds", function()
    local trace = support.path("ran")
    local source = ("io.open(%q, 'w')"):format(trace)
    for _, strategy in ipairs { support.write("own.lua", source), source } do
      local result = act { type = "search", text = source, strategy = strategy }
      assert.is_string(result.problem)
    end
    assert.is_nil(files.kind(trace))
  end)

  it("refuses malformed and oversized calls, and goes on", function()
    for _, body in ipairs { "", "{", "7", '{"actions": 7}', '{"window": []}', ("["):rep(300000) } do
      local given = "@" .. support.write("body", body)
      assert.equal(400, (server:request("api/step", "--data-binary", given)), body:sub(1, 20))
    end
    assert.equal(413, (server:request("api/example", "-d", "x", "-H", "Content-Length: 40000000")))
    assert.matches("not an image", select(2, server:request("api/example", "-d", "words")))
    assert.matches("at most 1920", select(2, server:request("frame?shot=shot1_1&size=99999")))
    assert.matches("no longer there", select(2, server:request("playback?shot=shot4_1")))
    assert.equal(#c, server:call("collection").shots)
  end)

  it("answers range requests", function()
    local whole = support.read(c:shot("shot1_1").file)
    for range, expected in pairs {
      ["10-19"] = whole:sub(11, 20),
      ["100-"] = whole:sub(101),
      ["-7"] = whole:sub(-7),
      ["5-99999999999999999999"] = whole:sub(6),
    } do
      local status, body, headers = server:request("file?shot=shot1_2", "-HRange: bytes=" .. range)
      assert.same({ 206, expected }, { status, body })
      assert.equal(#whole, tonumber(headers["content-range"]:match("/(%d+)")))
    end
    assert.equal(416, (server:request("file?shot=shot1_2", "-r", #whole .. "-")))
    assert.same({ 200, whole }, { table.unpack({ server:request("file?shot=shot1_2") }, 1, 2) })
  end)

  it("sends the catalogue's thumbnails, and the frames that were asked for", function()
    local _, packed = server:request("thumbnails?shots=shot1_2%0Anone%0Ashot3_1")
    local expected = { c:thumbnail("shot1_2"), "", c:thumbnail("shot3_1"), #packed + 1 }
    assert.same(expected, { string.unpack("<s4s4s4", packed) })
    local frame = media.frame(c:shot("shot1_3").file, { time = 2.25, size = 64 })
    assert.equal(media.jpeg(frame), select(2, server:request("frame?shot=shot1_3&at=0.25&size=64")))
  end)

  it("serves the page, pictures and video during a slow search", function()
    local search = '{"actions": [{"type": "search", "text": "a", "strategy": "slow"}]}'
    local slow <close> = served.spawn(served.curl(server.url .. "api/step", { "-d", search }))
    local release = assert(io.open(gate, "w"))
    local routes = {
      "",
      "thumbnails?shots=shot1_1",
      "frame?shot=shot1_1",
      "file?shot=shot1_1",
      "converted?shot=shot2_2",
    }
    local statuses = tables.map(routes, function(route)
      return (server:request(route))
    end)
    release:close()
    assert.same({ 200, 200, 200, 200, 200 }, statuses)
    assert.matches('"first":"shot1_1"', slow:read("a"))
  end)

  it("says when its port is taken", function()
    local port = server.url:match(":(%d+)")
    local _, problem, status = support.moonreel("serve", c.path, "--no-open", "--port", port)
    assert.equal(1, status)
    assert.matches(
      "cannot listen on port " .. port .. " (Address already in use)",
      problem,
      1,
      true
    )
  end)

  it("shares a live session with the prompt", function()
    local words = { "env", "DISPLAY=", support.root .. "/scripts/moonreel", "repl", c.path }
    local terminal <close> = require("spec.support.terminal")(support.path(), words)
    terminal:expect("moonreel>")
    terminal:enter("s = c:session { saved = false }; s:act { type = 'mark', shots = 'shot1_1' }")
    terminal:enter("s:browse()")
    local mark = '{"actions": [{"type": "mark", "shots": ["shot1_2"]}]}'
    local _, body = served.request(terminal:expect("http://%S+") .. "api/step", { "-d", mark })
    assert.matches('"relevant":2', body)
    terminal:type("abandoned")
    terminal:expect("abandoned")
    terminal:press("C-c")
    terminal:expect("abandoned.*\nmoonreel>")
    terminal:enter("s")
    terminal:expect("2 relevant")
    terminal:press("C-d")
    assert.equal("0", terminal:expect("status (%d+)"))
  end)
end)
