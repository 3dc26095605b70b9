---@meta moonreel.native.eval

---The graded documents of one topic. `#judgements` counts them, unjudged ones included.
---@class moonreel.Judgements
local Judgements = {}

---A document's grade: -1 if it is pooled but not judged, nil if it is not listed.
---@param id string
---@return integer? grade
---@return integer? stratum In stratified qrels, numbered in order of appearance.
function Judgements:get(id) end

---Every listed document.
---@return string[]
function Judgements:ids() end

---The relevant documents.
---@param level? integer The lowest grade that is relevant (default 1).
---@return string[]
function Judgements:relevant(level) end

---The judgements with these documents left out.
---@param ids string[]
---@return moonreel.Judgements
function Judgements:without(ids) end

---The grades of a ranking, best first: -1 if pooled but not judged, -2 if not listed.
---@param scores moonreel.Scores
---@param depth? integer
---@return integer[]
function Judgements:grades(scores, depth) end

---A ranking with its grades looked up.
---@class moonreel.Judged
local Judged = {}

---@param formula string A name in the tables of csrc/eval.
---@param parameters number[]
---@return number
function Judged:measure(formula, parameters) end

---@param count integer
---@return integer[]
function Judged:grades(count) end

local eval = {}

---@param grades table<string, integer>
---@return moonreel.Judgements
function eval.judgements(grades) end

---@param judgements moonreel.Judgements
---@param scores moonreel.Scores?
---@param opts? moonreel.JudgingOptions
---@return moonreel.Judged
function eval.judge(judgements, scores, opts) end

---@param text string
---@param path string For messages.
---@return table<string, moonreel.Judgements> by_topic
---@return boolean stratified
function eval.parse_qrels(text, path) end

---@param text string
---@param path string For messages.
---@param keep_last boolean A repeated document keeps its last score, rather than its best.
---@return moonreel.Run
---@return {topic: string, id: string, line: integer, rank: integer}? repeated The best-ranked repeat.
function eval.parse_run(text, path, keep_last) end

---One topic's lines of a TREC run.
---@param scores moonreel.Scores
---@param topic string
---@param tag string
---@param depth integer
---@param by_rank boolean Scores count down to 1.
---@return string
function eval.format_results(scores, topic, tag, depth, by_rank) end

---@param differences number[]
---@return number p
function eval.t_test(differences) end

---@param differences number[]
---@param trials integer
---@param seed integer
---@return number p
function eval.randomisation_test(differences, trials, seed) end

---Each row of an `f32` matrix as CSV cells, each after a comma. NaN is an empty cell.
---@param scores moonreel.Matrix
---@return string[]
function eval.cells(scores) end

return eval
