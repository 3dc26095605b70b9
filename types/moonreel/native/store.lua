---@meta moonreel.native.store

---An SQLite connection. Values for `?` parameters follow the statement.
---@class moonreel.Database
local Database = {}

---Runs several statements without parameters.
---@param sql string
function Database:script(sql) end

---@param sql string
---@param ... any
---@return integer last_rowid
---@return integer changes
function Database:run(sql, ...) end

---Every row, each a table keyed by column name.
---@param sql string
---@param ... any
---@return table[]
function Database:rows(sql, ...) end

---The first row, if any.
---@param sql string
---@param ... any
---@return table?
function Database:row(sql, ...) end

---The first column of the first row, if any.
---@param sql string
---@param ... any
---@return any
function Database:value(sql, ...) end

---Numeric results as a matrix, with NULL as NaN (0 in an integer type).
---@param type moonreel.MatrixType
---@param sql string
---@param ... any
---@return moonreel.Matrix
function Database:column(type, sql, ...) end

---Calls `work`, and commits all that it wrote or, if it raises, nothing. Calls may nest.
---@param work function
---@param ... any
---@return any ...
function Database:transaction(work, ...) end

---Calls `work`, whose queries all see the same moment.
---@param work function
---@param ... any
---@return any ...
function Database:reading(work, ...) end

function Database:close() end

local store = {}

---@param path string
---@param mode? "shared"|"create"|"private"|"frozen" The last two take no locks; `frozen` only reads.
---@return moonreel.Database
function store.open(path, mode) end

---For each key from 1 to `limit`, the first row of `keys` that holds it, or 0.
---@param keys moonreel.Indices
---@param limit integer
---@return moonreel.Matrix
function store.first_rows(keys, limit) end

---`values[key]` for each key, or 0 where the key is out of range.
---@param values moonreel.Indices
---@param keys moonreel.Indices
---@return moonreel.Matrix
function store.lookup(values, keys) end

---The rows whose key is at least `least` (default 1).
---@param keys moonreel.Indices
---@param least? integer
---@param first_only? boolean Keeps only the first of adjacent equal keys.
---@return moonreel.Matrix
function store.select(keys, least, first_only) end

---Rows of the parts, numbered as if they were stacked.
---@param parts moonreel.Matrix[]
---@param rows moonreel.Indices
---@return moonreel.Matrix
function store.gather(parts, rows) end

---The rows, ascending, among which the `wanted` nearest to any query should be sought.
---@param blocks moonreel.Matrix[] `i8` codes, numbered as if they were stacked.
---@param queries moonreel.Matrix `i8` codes.
---@param wanted integer
---@return moonreel.Matrix
function store.shortlist(blocks, queries, wanted) end

---Estimates exp(-gamma |x|^2) (offset + slope . x) for each row x, as an `f32` column.
---@param blocks moonreel.Matrix[] `i8` codes, numbered as if they were stacked.
---@param slope moonreel.Matrix|number[] One row.
---@param offset number
---@param gamma number
---@return moonreel.Matrix
function store.scan_slope(blocks, slope, offset, gamma) end

---The rows of the smallest values of a short column, smallest first.
---@param distances moonreel.Matrix
---@param count integer
---@return moonreel.Matrix
function store.smallest(distances, count) end

return store
