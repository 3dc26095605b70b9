-- A screen for the listener's specs: what it does depends on the path.
return function(greeting)
  return function(request)
    local left = tonumber(request.query.pieces)
    local function pieces()
      left = left - 1
      return left >= 0 and ("x"):rep(100000) or nil
    end
    if request.path == "/held" then
      -- Holds interrupts from when the spec opens one named pipe until it opens another.
      return require("moonreel.native.base").uninterrupted(function()
        assert(io.open(request.query.pipe .. 1)):close()
        assert(io.open(request.query.pipe .. 2)):close()
        return { body = "" }
      end)
    end
    local answers = {
      ["/greeting"] = { status = 201, body = greeting .. (request.headers["x-name"] or "") },
      ["/pieces"] = { body = pieces },
      ["/header"] = { body = pieces, headers = { Split = "one\r\nTwo: lines" } },
      ["/number"] = 7,
    }
    return answers[request.path]
  end
end
