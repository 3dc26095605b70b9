-- What an experiment found, and its five forms of output.
local contents = require("moonreel.experiment.contents")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local markup = require("moonreel.experiment.markup")
local options = require("moonreel.util.options")

---A system against the baseline, on one measure.
---@class moonreel.Comparison
---@field difference number Of the means.
---@field wins integer Topics on which it is better.
---@field losses integer
---@field ties integer
---@field p number Of the paired randomisation test, after Holm's correction.
---@field p_t number Of the paired t test, after Holm's correction.
---@field p_uncorrected number
---@field p_t_uncorrected number
---@field significant boolean Whether `p` is below the experiment's `alpha`.

---One strategy or run of an experiment.
---@class moonreel.System
---@field name string
---@field mean table<string, number> By measure.
---@field values table<string, number[]> By measure, in the order of the topics.
---@field versus table<string, moonreel.Comparison> By measure; empty for the baseline.
---@field curve number[] Mean interpolated precision at recall 0, 0.1, ..., 1.
---@field run moonreel.Run The results that were measured.
---@field unanswered string[]
---@field folds? table[] The parameters of each fold, if it was tuned or trained.

---The outcome of `mr.experiment`. It prints as a table.
---@class moonreel.Experiment
---@field systems table<string|integer, moonreel.System> A list, baseline first; also by name.
---@field topics moonreel.Topic[] Those that are judged.
---@field measures string[]
---@field title string
---@field alpha number
---@field depth integer
---@field left_out? "groups"|"examples" Set if any topic had examples to leave out.
local Experiment = {}
Experiment.__index = Experiment

---@class moonreel.TableOptions
---@field per_topic? boolean Each topic's figures too.

---@param where string
---@param opts moonreel.TableOptions?
---@return boolean
local function wants_topics(where, opts)
  return options.check(where, opts, { per_topic = { "boolean", default = false } }).per_topic
end

---The means, wins, losses and p-values as aligned text.
---@param opts? moonreel.TableOptions
---@return string
function Experiment:text(opts)
  return markup.text(contents.tables(self, wants_topics("text", opts)), contents.notes(self))
end

function Experiment:__tostring()
  return self:text():sub(1, -2)
end

---The tables in Markdown.
---@param opts? moonreel.TableOptions
---@return string
function Experiment:markdown(opts)
  return markup.markdown(
    contents.tables(self, wants_topics("markdown", opts)),
    contents.notes(self)
  )
end

---The tables in LaTeX, for the booktabs package.
---@param opts? moonreel.TableOptions
---@return string
function Experiment:latex(opts)
  return markup.latex(contents.tables(self, wants_topics("latex", opts)), contents.notes(self))
end

---CSV with every digit: a row for each system and measure or, with `per_topic`, for each topic too.
---@param opts? moonreel.TableOptions
---@return string
function Experiment:csv(opts)
  local rows = wants_topics("csv", opts) and contents.topic_records or contents.records
  return markup.csv(rows(self))
end

---A self-contained page with the tables, precision-recall curves and a plot of the topics.
---@return string
function Experiment:html()
  return require("moonreel.experiment.report")(self)
end

local BY_EXTENSION = { txt = "text", md = "markdown", csv = "csv", tex = "latex", html = "html" }

---Writes the form that the file's extension names: txt, md, csv, tex or html.
---@param path string
---@param opts? moonreel.TableOptions
function Experiment:save(path, opts)
  options.expect("save", "the path", path, "path")
  wants_topics("save", opts)
  files.write(
    path,
    self[errors.lookup("extension", files.extension(path), BY_EXTENSION)](self, opts)
  )
end

return Experiment
