-- A page in headless Chromium, driven over the DevTools pipe with real key and mouse events.
local files = require("moonreel.util.files")
local json = require("dkjson")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local Page = {}
Page.__index = Page

local LIFETIME_SECONDS, PATIENCE_SECONDS = 600, 30
local FLAGS = table.concat({
  "--headless --remote-debugging-pipe --no-first-run --disable-gpu --disable-dev-shm-usage",
  "--no-sandbox", -- which root must ask for; only our own page is ever loaded
  "--disable-background-networking --disable-component-update --disable-extensions",
  "--no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'",
  "--autoplay-policy=no-user-gesture-required --mute-audio",
}, " ")
local KEY_CODES = {
  Backspace = 8,
  Tab = 9,
  Enter = 13,
  Escape = 27,
  [" "] = 32,
  PageUp = 33,
  PageDown = 34,
  Home = 36,
  ArrowLeft = 37,
  ArrowUp = 38,
  ArrowRight = 39,
  ArrowDown = 40,
}
local MODIFIERS = { Ctrl = 2, Shift = 8 }

local function receive(page)
  local bytes = {}
  repeat
    bytes[#bytes + 1] = page.output:read(1) or error("Chromium ended:\n" .. support.read(page.log))
  until bytes[#bytes] == "\0"
  return json.decode(table.concat(bytes, "", 1, #bytes - 1), 1, nil, nil, nil)
end

-- One DevTools call. Script errors, and what the content policy blocks, gather in `page.errors`.
function Page:call(method, params)
  self.calls = self.calls + 1
  local message = { id = self.calls, method = method, params = params, sessionId = self.session }
  if method:find("^Browser%.") or method:find("^SystemInfo%.") then message.sessionId = nil end
  self.input:write(json.encode(message), "\0"):flush()
  while true do
    local answer = receive(self)
    if answer.id == self.calls then
      return answer.result or error(method .. ": " .. answer.error.message, 2)
    elseif answer.method == "Runtime.exceptionThrown" then
      table.insert(self.errors, answer.params.exceptionDetails.exception.description)
    elseif answer.method == "Log.entryAdded" and answer.params.entry.source == "security" then
      table.insert(self.errors, answer.params.entry.text)
    end
  end
end

local HELPERS = [[const $ = (selector) => document.querySelector(selector);
  const $$ = (selector) => [...document.querySelectorAll(selector)];]]

-- The value of a JavaScript expression, which may use await, $ and $$.
function Page:get(expression)
  local source = ("(async () => { %s return (%s); })()"):format(HELPERS, expression)
  local answer = self:call(
    "Runtime.evaluate",
    { expression = source, awaitPromise = true, returnByValue = true }
  )
  if answer.exceptionDetails then error(answer.result.description or expression, 2) end
  return answer.result.value
end

-- Waits until an expression is true, and returns it.
function Page:await(expression)
  local value = self:get(([[await (async () => {
    for (const until = Date.now() + %d000; Date.now() < until; ) {
      const value = (%s);
      if (value) return value;
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  })()]]):format(PATIENCE_SECONDS, expression))
  if value then return value end
  local message = self:get("$('#message')?.textContent") or ""
  error(("never true: %s\n%s\n%s"):format(expression, message, table.concat(self.errors, "\n")), 2)
end

function Page:settle()
  self:await("!$('.busy') || $('#tagging[open]')")
end

function Page:linger(seconds)
  self:get(("await new Promise((resolve) => setTimeout(resolve, %f))"):format(1000 * seconds))
end

function Page:open(url)
  self:call("Page.navigate", { url = "about:blank" })
  self:call("Page.navigate", { url = url })
  self:await("$('#collection')?.textContent && !$('.busy')")
end

-- Keys by the DOM's names, such as "ArrowDown" or "Shift+ArrowRight".
function Page:press(...)
  for _, name in ipairs { ... } do
    local modifier, key = name:match("^(%a+)%+(.+)$")
    key = key or name
    local event = { key = key, modifiers = MODIFIERS[modifier], type = "keyDown" }
    event.windowsVirtualKeyCode = KEY_CODES[key]
    event.text = key == "Enter" and "\r" or #key == 1 and key or nil
    self:call("Input.dispatchKeyEvent", event)
    self:call("Input.dispatchKeyEvent", { key = key, type = "keyUp" })
    self:settle()
  end
end

function Page:type(text)
  self:call("Input.insertText", { text = text })
end

function Page:search(text)
  self:press("Escape", "Escape", "/", "Backspace", "Backspace")
  self:type(text)
  self:press("Enter")
end

-- Waits for the element to come to rest, and sends a mouse event at its middle.
function Page:mouse(kind, selector, more)
  local target = ("$(%s)"):format(json.encode(selector))
  self:await(target .. " && $$('.tile').every((tile) => tile.getAnimations().length === 0)")
  local box = self:get(target .. ".getBoundingClientRect().toJSON()")
  local event = { type = kind, x = box.x + box.width / 2, y = box.y + box.height / 2 }
  self:call("Input.dispatchMouseEvent", tables.merge(event, more))
end

function Page:click(selector, button)
  self:mouse("mousePressed", selector, { button = button or "left", clickCount = 1 })
  self:mouse("mouseReleased", selector, { button = button or "left", clickCount = 1 })
  self:settle()
end

function Page:screenshot(path)
  local format = files.extension(path) == "jpg" and "jpeg" or "png"
  local encoded = self:call("Page.captureScreenshot", { format = format, quality = 88 }).data
  files.write(path, (support.execute { "base64", "-d", support.write("picture", encoded) }))
end

function Page:processes()
  return tables.pluck(self:call("SystemInfo.getProcessInfo").processInfo, "id")
end

function Page:close()
  pcall(self.call, self, "Browser.close")
  self.input:close()
  self.output:close()
end
Page.__close = Page.close

-- Downloads go to `page.downloads`.
return function(width, height)
  local home = support.path()
  local pipe, log = home .. "/commands", home .. "/log"
  support.execute { "mkfifo", pipe }
  local command = "HOME=%s LD_PRELOAD= exec timeout %d chromium %s 3<%s 4>&1 >%s 2>&1 </dev/null"
  local quote = support.quote
  local output =
    io.popen(command:format(quote(home), LIFETIME_SECONDS, FLAGS, quote(pipe), quote(log)))
  local page = { output = output, input = io.open(pipe, "w"), log = log, calls = 0, errors = {} }
  setmetatable(page, Page)
  page.downloads = support.path()
  page:call("Browser.setDownloadBehavior", { behavior = "allow", downloadPath = page.downloads })
  local target = page:call("Target.createTarget", { url = "about:blank" }).targetId
  page.session = page:call("Target.attachToTarget", { targetId = target, flatten = true }).sessionId
  local screen = { width = width, height = height, deviceScaleFactor = 1, mobile = false }
  page:call("Emulation.setDeviceMetricsOverride", screen)
  page:call("Emulation.setFocusEmulationEnabled", { enabled = true })
  page:call("Runtime.enable")
  page:call("Log.enable")
  return page
end
