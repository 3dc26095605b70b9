---@meta moonreel.native.audio

local audio = {}

---The values that describe 500 ms of sound.
---@type integer
audio.WINDOW_DIMS = 109

---@param samples moonreel.Matrix|number[]
---@return moonreel.Matrix
function audio.frames(samples) end

---@param samples moonreel.Matrix|number[]
---@return moonreel.Matrix
function audio.plp(samples) end

---For each centre, `width` rows around it side by side, `step` apart. The first and last repeat.
---@param frames moonreel.Matrix
---@param centres moonreel.Indices
---@param width integer
---@param step integer
---@return moonreel.Matrix
function audio.contexts(frames, centres, width, step) end

---Describes spans of files in parallel: one row for each span or, with `windows`, that many.
---@param paths string[]
---@param spans moonreel.Matrix[] For each file, `f64` rows of a start and a stop.
---@param windows integer
---@return moonreel.Matrix rows
---@return moonreel.Matrix owners Each row's span, counted over all the files; 0 for a void row.
---@return table<integer, string> problems By file.
function audio.listen(paths, spans, windows) end

---The number of frames before each change of the best partition.
---@param frames moonreel.Matrix|number[][]
---@param levels moonreel.Matrix|number[] Of each frame, in dB below the nearby peak.
---@param penalty number
---@param shortest integer Frames.
---@return integer[]
function audio.changes(frames, levels, penalty, shortest) end

---The count, sums and products of frames, added to earlier ones.
---@param frames moonreel.Matrix|number[][]
---@param earlier? moonreel.Matrix
---@return moonreel.Matrix
function audio.moments(frames, earlier) end

---What two Gaussians gain over one, in units of BIC's charge for the second.
---@param a moonreel.Matrix Moments.
---@param b moonreel.Matrix
---@param most number Neither side counts as more frames than this.
---@return number
function audio.bic_distance(a, b, most) end

return audio
