-- The prompt: reads an entry, runs it and prints its values.
local Reloader = require("moonreel.repl.reloader")
local base = require("moonreel.native.base")
local complete = require("moonreel.repl.complete")
local editor = require("moonreel.repl.editor")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local inspect = require("moonreel.repl.inspect")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local SHORTHANDS = { help = "help()", reload = "reload()" }
local FAREWELLS = { exit = true, quit = true, ["exit()"] = true, ["quit()"] = true }

---An entry is tried as an expression first. A leading `local` is dropped, or the variable would
---be gone by the next entry.
---@param entry string
---@param env table
---@return function? chunk
---@return string? problem Nil if the entry is only unfinished.
local function compile(entry, env)
  local global = entry:gsub("^%s*local%s+(function%s)", "%1"):gsub("^%s*local%s+([%w_,%s]*=)", "%1")
  local unfinished, problem = false, nil
  for _, source in ipairs { "return " .. entry, global } do
    local chunk, message = load(source, "=input", "t", env)
    if chunk then return chunk end
    problem = tostring(message)
    if problem:find("<eof>$") and not problem:find("unfinished string") then unfinished = true end
  end
  return nil, not unfinished and problem or nil
end

---@param lines moonreel.Editor
---@param env table
---@param prompt string
---@return function? chunk Nil at the end of input.
local function read_entry(lines, env, prompt)
  local entry = lines.read(prompt)
  local word = entry and entry:match("^%s*(%S*)%s*$")
  if not entry or FAREWELLS[word] and rawget(env, word) == nil then return nil end
  local chunk, problem = compile(SHORTHANDS[word] or entry, env)
  while not chunk and not problem do
    local line = lines.read((" "):rep(#prompt - 3) .. ">> ")
    if not line then errors.fail("the input ended within an unfinished entry") end
    entry = entry .. "\n" .. line
    chunk, problem = compile(entry, env)
  end
  if word ~= "" then lines.remember(entry) end
  return chunk or error(problem, 0)
end

---@param env table
---@param ... any
local function print_values(env, ...)
  if select("#", ...) == 0 then return end
  local texts = {}
  for index = 1, select("#", ...) do
    texts[index] = inspect((select(index, ...)))
  end
  env._ = ...
  io.stdout:write(table.concat(texts, table.concat(texts):find("\n") and "\n" or "\t"), "\n")
end

---@param variables table?
---@param collection moonreel.Collection?
---@return table
local function environment(variables, collection)
  local env = setmetatable({ mr = require("moonreel"), c = collection }, { __index = _G })
  local reloader = Reloader.new(env)
  env.show = env.mr.show
  ---Prints what a function, module, object or name is for.
  ---@param topic? any
  function env.help(topic)
    env.mr.help(reloader:latest(topic))
  end
  ---Loads a file or, with no path, runs each loaded file again that has changed.
  ---@param path? string
  function env.reload(path)
    if path == nil then return reloader:refresh() end
    return reloader:define(options.value("reload", "the path", path, { "string" }))
  end
  function env.dofile(path)
    return reloader:run(options.expect("dofile", "the path", path, "path"))
  end
  function env.require(name)
    return reloader:require(
      options.value("require", "the name", name, { "string", required = true })
    )
  end
  for name, value in pairs(variables or {}) do
    env[name] = value
  end
  return env
end

---@class moonreel.ReplOptions
---@field collection? moonreel.Collection|string Becomes the variable `c`.
---@field variables? table<string, any> More variables for the prompt.
---@field prompt? string
---@field history? string|false The history file (default `~/.local/state/moonreel/history`).

local RULES = {
  collection = { "table|string" },
  variables = { "table" },
  prompt = { "string", default = "moonreel> " },
  history = { "string|boolean", default = true },
}

---Runs the prompt until Ctrl-D or `exit`. The host's global variables are visible but unchanged.
---@param opts? moonreel.ReplOptions
---@return table variables As the user left them.
---@return integer failures Entries that ended in an error.
return function(opts)
  local checked = options.check("repl", opts, RULES)
  local c = type(checked.collection) == "string" and require("moonreel").open(checked.collection)
    or checked.collection
  local env = environment(checked.variables, c)
  local lines = editor.open(
    checked.history == true and editor.history_path() or checked.history,
    function(...)
      return complete(env, ...)
    end
  )
  if editor.is_interactive() then
    print(("moonreel %s. Type help for help; Ctrl-D leaves."):format(env.mr.version))
    if c then print("c = " .. inspect(c)) end
  end

  local failures, running, ended = 0, false, false
  local function step()
    running = false
    local chunk = read_entry(lines, env, checked.prompt)
    running, ended = true, not chunk
    if chunk then print_values(env, chunk()) end
    io.stdout:flush()
  end
  local was_prompting = editor.prompting
  editor.prompting = editor.is_interactive()
  while not ended do
    local succeeded, problem = pcall(base.interruptible, step)
    if not succeeded and errors.is_interrupt(problem) and not editor.is_interactive() then
      error(problem, 0)
    end
    if not succeeded and (running or not errors.is_interrupt(problem)) then
      failures = failures + 1
      local shown, text = pcall(inspect, problem)
      io.stdout:flush()
      io.stderr:write(
        errors.is_interrupt(problem) and "\n" or "error: ",
        shown and text or format.printable(type(problem)),
        "\n"
      )
    end
  end
  editor.prompting = was_prompting
  return tables.merge(env), failures
end
