-- Topics: what is searched for.
local csv = require("moonreel.util.csv")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local text = require("moonreel.eval.text")

---A statement of what is wanted.
---@class moonreel.Topic
---@field id string
---@field text string Empty if the topic has only examples or concepts.
---@field texts? table<string, string> The text in other languages, by language code.
---@field concepts? string[]
---@field examples? (string|{file: string, start: number, stop: number})[] Shot ids, files and clips.

local topics = {}

local MAX_BYTES = 256 << 20

---A file beside the topics is meant, if there is one.
---@param path string
---@param name string
---@return string
local function beside(path, name)
  local near = files.parent(path) .. "/" .. name
  return not name:find("^/") and files.kind(near) == "file" and near or name
end

---"1h02m03.5s", "03m32.120s" or "212.12" in seconds.
---@param tag moonreel.XmlTag
---@param name string
---@return number
local function seconds_of(tag, name)
  local seconds, units = 0, { h = 3600, m = 60, s = 1, [""] = 1 }
  for amount, unit in tag:require(name, "(%d[%d.hms]*)", "03m32.120s"):gmatch("(%d+%.?%d*)([hms]?)") do
    seconds = seconds + tonumber(amount) * units[unit]
  end
  return seconds
end

---@alias moonreel.AddTopic fun(line: integer, topic: moonreel.Topic)

---@param bytes string
---@param path string
---@param add moonreel.AddTopic
local function read_xml(bytes, path, add)
  local topic
  require("moonreel.eval.xml")(bytes, path, function(tag)
    if tag.name == "videoTopic" then
      topic = { id = tag:require("num", "(%S+)", "0221"), text = tag.attributes.text or "" }
      add(tag.line, topic)
    elseif topic and tag.name == "textDescription" then
      topic.text = tag:require("text", "(.*%S)", "Find shots of a door")
    elseif topic and (tag.name == "imageExample" or tag.name == "videoExample") then
      local file = beside(path, tag:require("src", "(.*%S)", "door.jpg"))
      local clip = tag.attributes.start
        and { file = file, start = seconds_of(tag, "start"), stop = seconds_of(tag, "stop") }
      topic.examples = tables.extend(topic.examples or {}, { clip or file })
    end
  end)
end

---@param cell string
---@return string[]
local function list_in(cell)
  local list = {}
  for part in cell:gmatch("[^,;|%s][^,;|]*") do
    list[#list + 1] = part:match("^.*%S")
  end
  return list
end

---The clip that FILE@START-STOP names, if the text has that form.
---@param name string
---@return {file: string, start: number, stop: number}?
function topics.clip(name)
  local file, start, stop = name:match("^(.+)@(%d[%d.]*)%-(%d[%d.]*)$")
  start, stop = tonumber(start or ""), tonumber(stop or "")
  return start and stop and { file = file, start = start, stop = stop }
end

---Files, clips as FILE@START-STOP, and shot ids, which spaces may separate too.
---@param path string
---@param cell string
---@return (string|table)[]
local function examples_in(path, cell)
  local examples = {}
  for _, part in ipairs(list_in(cell)) do
    local clip = topics.clip(part)
    if clip then
      examples[#examples + 1] = tables.merge(clip, { file = beside(path, clip.file) })
    elseif part:find("[./]") then
      examples[#examples + 1] = beside(path, part)
    else
      tables.extend(examples, list_in((part:gsub("%s", ","))))
    end
  end
  return examples
end

local ALIASES = {
  topic = "id",
  topic_id = "id",
  qid = "id",
  query_id = "id",
  num = "id",
  number = "id",
  query = "text",
  concept = "concepts",
  example = "examples",
}
local LAYOUTS = { { "id", "text" }, { "id", "examples" }, { "id", "concepts" } }

---@param path string
---@param add moonreel.AddTopic
local function read_table(path, add)
  for line, row in csv.open(path, LAYOUTS, { aliases = ALIASES }).rows do
    if not row.id then errors.fail("%s:%d: the topic has no id", path, line) end
    local topic = { id = row.id, text = row.text or "" }
    topic.concepts = row.concepts and list_in(row.concepts)
    topic.examples = row.examples and examples_in(path, row.examples)
    for column, cell in pairs(row) do
      local language = column:match("^text_(%a%a%a?)$")
      if language then topic.texts = tables.merge(topic.texts, { [language] = cell }) end
    end
    if not row.id:find("^#") then
      if not (row.text or topic.texts or topic.concepts or topic.examples) then
        errors.fail("%s:%d: topic %s has no text, concepts or examples", path, line, row.id)
      end
      add(line, topic)
    end
  end
end

---@param content string
---@return boolean
local function has_header(content)
  for line in content:sub(1, 4096):lower():gmatch("[^\n]+") do
    local columns = {}
    for _, cell in ipairs(line:find("[\t,;|]") and list_in((line:gsub("\t", ","))) or {}) do
      local name = cell:gsub('^[#"%s]*', ""):gsub('"$', ""):gsub("[%s-]", "_")
      columns[ALIASES[name] or name] = true
    end
    if columns.id and (columns.text or columns.examples or columns.concepts) then return true end
  end
  return false
end

---@param content string
---@param path string
---@param add moonreel.AddTopic
local function read_lines(content, path, add)
  local number = 0
  for line in content:gmatch("([^\n]*)\n?") do
    number = number + 1
    local id, gap, words = line:gsub("\u{A0}", " "):match("^%s*([^%s#]%S*)(%s*)(.*)")
    words = words and words:match("^.*%S")
    if id and not (words and (gap:find("\t") or id:find("%d") and not id:find("[,;]"))) then
      errors.fail(
        "%s:%d: expected a topic number and its text, or a header with id and text",
        path,
        number
      )
    elseif id and words:find("\t") then
      errors.fail(
        "%s:%d: more than two columns need a header, such as id, text, examples",
        path,
        number
      )
    elseif id then
      -- Where every cell is quoted the id is too; otherwise quotes mark a phrase.
      local bare_id, bare_words = id:match('^"(.+)"$'), words:match('^"(.*)"$')
      if bare_id and bare_words then
        id, words = bare_id, bare_words:gsub('""', '"')
      end
      add(number, { id = id:match("^(%d+)[.:]$") or id, text = words })
    end
  end
end

---Reads topics from lines of a number and a text, from a table with a header (columns `id`, `text`,
---`concepts`, `examples`, `text_LANGUAGE`), or from TRECVID's XML.
---@param path string
---@return moonreel.Topic[]
function topics.read(path)
  local list, line_of = {}, {}
  local function add(line, topic)
    local id = topic.id
    if line_of[id] then
      errors.fail("%s:%d: topic %s is on line %d too", path, line, id, line_of[id])
    end
    if id:find("%s") then
      errors.fail("%s:%d: the topic id '%s' must be one word", path, line, id)
    end
    if (id .. topic.text):find("[\0-\8\14-\31]") then
      errors.fail("%s:%d: holds a control character; save the file as plain text", path, line)
    end
    list[#list + 1], line_of[id] = topic, line
  end
  local bytes = text.read("read_topics", path, MAX_BYTES)
  if text.is_xml(bytes) then
    read_xml(bytes, path, add)
  else
    local content = files.decode(bytes, path)
    if has_header(content) then
      read_table(path, add)
    else
      read_lines(content, path, add)
    end
  end
  if #list == 0 then errors.fail("%s: holds no topics", path) end
  return list
end

---Topics from a file, from a list of topics, or from a table of texts by id.
---@param source string|moonreel.Topic[]|table<string, string>
---@return moonreel.Topic[]
function topics.from(source)
  options.value("topics", "the source", source, { "string|table", required = true })
  if type(source) == "string" then return topics.read(source) end
  local seen = {}
  return tables.map(tables.keys(source), function(key)
    local given = options.value("topics", "a topic", source[key], { "string|table" })
    local topic = tables.merge({ text = "" }, type(given) == "string" and { text = given } or given)
    topic.id = text.topic_id(topic.id or key)
    if seen[topic.id] then errors.fail("topics: two have the id '%s'", topic.id) end
    seen[topic.id] = true
    return topic
  end)
end

return topics
