local base = require("moonreel.native.base")
local http = require("moonreel.native.http")
local served = require("spec.support.served")
local support = require("spec.support")

local function listen(module)
  local listener =
    http.listen(0, package.path, package.cpath, module or "spec.support.echo", "hello ")
  return listener, "http://127.0.0.1:" .. listener:port()
end

local function exchange(listener, url, words, handler)
  local client <close> = served.spawn(served.curl(url, words))
  for _ = 1, 60 do
    if listener:answer(handler, 1) then break end
  end
  return served.parse(client:read("a"))
end

describe("the HTTP listener", function()
  it("answers in a worker, whole or piece by piece", function()
    local _ <close>, url = listen()
    local status, body = served.request(url .. "/greeting", { "-HX-Name: you" })
    assert.same({ 201, "hello you" }, { status, body })
    assert.equal(500000, #select(2, served.request(url .. "/pieces?pieces=5")))
  end)

  it("passes other requests to its owner, with their bodies", function()
    local listener <close>, url = listen()
    local sent = ("\0\255ab"):rep(100000)
    local words = { "--data-binary", "@" .. support.write("body", sent) }
    local _, body = exchange(listener, url .. "/other?q=a%26b", words, function(request)
      return { body = request.method .. request.query.q .. request.body }
    end)
    assert.equal("POSTa&b" .. sent, body)
    assert.is_false(listener:answer(error, 0))
  end)

  it("turns a handler's faults into errors for the client", function()
    local listener <close>, url = listen()
    assert.equal(500, (served.request(url .. "/number")))
    assert.equal(500, (served.request(url .. "/header?pieces=1")))
    assert.equal(411, (served.request(url .. "/x", { "-dx", "-HTransfer-Encoding: chunked" })))
    assert.equal(500, (exchange(listener, url .. "/x", {}, type)))
    local _, why = exchange(listener, url .. "/x", {}, function()
      listener:close()
    end)
    assert.matches("one of its own requests", why)
    local _ <close>, broken = listen("no.such.module")
    assert.matches("not found", select(2, served.request(broken .. "/")))
  end)

  it("passes on a Ctrl-C that ends a request", function()
    local listener <close>, url = listen()
    support.raises("interrupted", exchange, listener, url .. "/x", {}, function()
      error("interrupted", 0)
    end)
  end)

  it("leaves Ctrl-C to its owner, whatever a worker is doing", function()
    local listener <close>, url = listen()
    local pipe = support.path("pipe")
    support.execute { "mkfifo", pipe .. 1, pipe .. 2 }
    local client <close> = served.spawn(served.curl(url .. "/held?pipe=" .. pipe))
    assert(io.open(pipe .. 1, "w")):close()
    local _, problem = pcall(base.interruptible, function()
      support.execute { "sh", "-c", "kill -INT " .. support.read("/proc/self/stat"):match("%d+") }
      listener:answer(error, 0)
    end)
    assert(io.open(pipe .. 2, "w")):close()
    assert.equal("interrupted", problem)
    assert.equal(200, (served.parse(client:read("a"))))
  end)

  it("is not held up by a stream that nobody reads, even in closing", function()
    local listener, url = listen()
    local stalled <close> = served.spawn(served.curl(url .. "/pieces?pieces=1e9"))
    assert.equal("HTTP", stalled:read(4))
    assert.equal(201, (served.request(url .. "/greeting")))
    listener:close()
    listener:close()
    support.raises("the server is closed", listener.answer, listener, print, 0)
    assert.has_error(function()
      http.listen(70000, "", "", "")
    end)
  end)
end)
