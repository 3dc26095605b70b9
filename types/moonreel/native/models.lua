---@meta moonreel.native.models

---How pictures are prepared for a network.
---@class moonreel.Preprocessing
---@field short_side? integer The picture is scaled to this, keeping its shape.
---@field scaled_width? integer Or it is squeezed to this.
---@field scaled_height? integer
---@field width integer Of the crop at its centre.
---@field height integer
---@field resampling? "bicubic"|"bilinear"
---@field gain number[] A value is byte * gain + offset, by channel.
---@field offset number[]
---@field channels_last? boolean
---@field blue_first? boolean

local models = {}

---A row of values for each image.
---@param images moonreel.Image[]
---@param how moonreel.Preprocessing
---@return moonreel.Matrix
function models.preprocess(images, how) end

---The text composed and in lower case, with a space before each of CLIP's pieces and nowhere else.
---@param text string
---@return string
function models.pieces(text) end

---Each row scaled to length 1.
---@param rows moonreel.Matrix|number[]|number[][]
---@return moonreel.Matrix
function models.unit(rows) end

---For each position, the highest cosine between its rows and the query; NaN if it has none.
---@param rows moonreel.Matrix[]
---@param positions moonreel.Matrix[] Of each row.
---@param query moonreel.Matrix|number[]
---@param count integer Of positions.
---@return moonreel.Matrix
function models.best_cosines(rows, positions, query, count) end

---The log-odds of each of the first `classes` columns against the others from `first_rival` on.
---@param logits moonreel.Matrix|number[][]
---@param classes integer
---@param first_rival integer
---@return moonreel.Matrix
function models.log_odds(logits, classes, first_rival) end

return models
