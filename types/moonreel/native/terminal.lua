---@meta moonreel.native.terminal

local terminal = {}

---Reads a line with editing. Ctrl-C abandons it and raises "interrupted".
---@param prompt string
---@param complete fun(line: string, from: integer, to: integer): string[] What may replace that part.
---@param background? function Called over and over while no key comes; it should wait a little.
---@return string? line Nil at the end of input.
function terminal.read_line(prompt, complete, background) end

---@param entry string
function terminal.add_history(entry) end

---What the terminal says that it can do, such as "\27[?62;4c".
---@return string reply Empty if the terminal stays silent.
function terminal.device_attributes() end

---The width of the terminal on standard output; zero where unknown.
---@return integer columns
---@return integer pixels
function terminal.size() end

---The escape sequence that draws an image in sixels.
---@param image moonreel.Image
---@return string
function terminal.sixel(image) end

return terminal
