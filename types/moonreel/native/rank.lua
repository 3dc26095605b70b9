---@meta moonreel.native.rank

---Plain functions, from which moonreel.scores makes methods and operators. Positions count from 1.
---@class moonreel.native.rank
---@field items_metatable table
---@field scores_metatable table
local rank = {}

---@param ids string[]|string A list, or one string with an id a line.
---@param video? moonreel.Indices
---@param start? number[]|moonreel.Matrix
---@param stop? number[]|moonreel.Matrix
---@return moonreel.Items
function rank.items(ids, video, start, stop) end

---The table behind the fields that Lua sets.
---@param items moonreel.Items
---@return table
function rank.fields(items) end

---@param items moonreel.Items
---@return integer
function rank.size(items) end

---@param items moonreel.Items
---@param position integer
---@return string
function rank.id(items, position) end

---@param items moonreel.Items
---@param id string
---@return integer?
function rank.position(items, id) end

---@param items moonreel.Items
---@param values moonreel.Matrix|number[]
---@return moonreel.Scores
function rank.dense(items, values) end

---@param items moonreel.Items
---@param positions moonreel.Matrix[]
---@param values moonreel.Matrix[]
---@param mean boolean Pools a repeated position by its mean, not by its maximum.
---@return moonreel.Scores
function rank.sparse(items, positions, values, mean) end

---@param scores moonreel.Scores
---@param id string
---@return number?
function rank.get(scores, id) end

---@param scores moonreel.Scores
---@return moonreel.Matrix
function rank.column(scores) end

---@param scores moonreel.Scores
---@return moonreel.Items
function rank.items_of(scores) end

---@param value any
---@return moonreel.Origin?
function rank.origin(value) end

---@param scores moonreel.Scores
---@param origin? moonreel.Origin
---@return moonreel.Scores scores
function rank.set_origin(scores, origin) end

---Equal Scores that share their entries, so that operators need not match ids again.
---@param sources moonreel.Scores[]
---@return moonreel.Scores[]
function rank.align(sources) end

---The scores of just the items that `onto` has an entry for.
---@param scores moonreel.Scores
---@param onto moonreel.Scores|moonreel.Items
---@return moonreel.Scores
function rank.project(scores, onto) end

---Applies an operator. Without a stand-in, an item that an operand lacks is absent.
---@param operator string
---@param x moonreel.Operand
---@param y moonreel.Operand
---@param x_stand_in? number
---@param y_stand_in? number
---@param floor? number Of the result, if it is known.
---@return moonreel.Scores
function rank.combine(operator, x, y, x_stand_in, y_stand_in, floor) end

---The same scores without their origin.
---@param scores moonreel.Scores
---@return moonreel.Scores
function rank.copy(scores) end

---@param scores moonreel.Scores
---@param score number
---@return moonreel.Scores
function rank.fill(scores, score) end

---@param scores moonreel.Scores
---@param change fun(score: number): number?
---@return moonreel.Scores
function rank.map(scores, change) end

---@param scores moonreel.Scores
---@return integer count
---@return number? lowest
---@return number? highest
function rank.summary(scores) end

---@param scores moonreel.Scores
---@return number
function rank.total(scores) end

---What absence is worth in a sum.
---@param scores moonreel.Operand
---@param only_if_known? boolean Gives nil in place of a pass over the scores.
---@return number
function rank.floor(scores, only_if_known) end

---@param scores moonreel.Scores
---@param count integer
---@return moonreel.Scores
function rank.top(scores, count) end

---@param scores moonreel.Scores
---@param count? integer
---@return moonreel.Matrix positions
---@return moonreel.Matrix scores
function rank.best(scores, count) end

---Gives each item `values[rank]`, or with no values its rank.
---@param scores moonreel.Scores
---@param values? number[]|moonreel.Matrix
---@return moonreel.Scores
function rank.by_rank(scores, values) end

---@param scores moonreel.Scores
---@param before integer
---@param after integer
---@param decay number
---@param floor number What scores fade towards.
---@return moonreel.Scores
function rank.spread(scores, before, after, decay, floor) end

---For each shot, the best score of a later, or earlier, shot of its video within `seconds`.
---@param scores moonreel.Scores
---@param seconds number
---@param earlier boolean
---@return moonreel.Scores
function rank.best_nearby(scores, seconds, earlier) end

---@param scores moonreel.Scores
---@param count integer
---@return moonreel.Scores
function rank.per_video(scores, count) end

---@param scores moonreel.Scores
---@param pool "max"|"mean"|"min"|"sum"
---@return moonreel.Scores
function rank.pool_videos(scores, pool) end

---@param sources moonreel.Scores[]
---@return moonreel.Scores
function rank.median(sources) end

---@param ranks moonreel.Scores[]
---@param weights number[]
---@return moonreel.Scores
function rank.majority(ranks, weights) end

return rank
