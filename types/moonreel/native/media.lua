---@meta moonreel.native.media

---A text subtitle track inside a media file.
---@class moonreel.SubtitleTrack
---@field index integer The stream's number in the file, from 1.
---@field language? string
---@field codec string

---What a file holds.
---@class moonreel.MediaInfo
---@field kind "video"|"image"|"audio"|"other"
---@field duration number Seconds; 0 for an image, or where the file does not say.
---@field width integer Upright and with square pixels; 0 without pictures.
---@field height integer
---@field has_audio boolean
---@field subtitles moonreel.SubtitleTrack[]
---@field problem? string Why the file cannot be read; its kind is then `other`.

---A shot, as a scan gives it. Frames count from 0; times are seconds from the start of playback.
---@class moonreel.ScannedShot
---@field first_frame integer
---@field last_frame integer
---@field start number
---@field stop number
---@field transition? "cut"|"fade"|"blend" How a detected shot starts; a blend is a dissolve or a wipe.
---@field key_frame integer
---@field key_time number
---@field frames_at table<integer, moonreel.Image[]> For each size: the key frame, then the extra ones.
---@field times number[] Of those frames.
---@field thumbnail string A JPEG.

---A shot; the end of a file, with its facts and number of frames; or the error that voids its shots.
---@class moonreel.ScanEvent: moonreel.ScannedShot, moonreel.MediaInfo
---@field job integer
---@field type "shot"|"end"|"error"
---@field frames integer
---@field warning? string At the end of a file that is damaged or cut short.
---@field message? string The error.

---Files being decoded in the background. Use as `local scanner <close> = mr.media.scan(paths)`.
---@class moonreel.Scanner
local Scanner = {}

---The next event, in the order of the files; nil after the last.
---@return moonreel.ScanEvent?
function Scanner:next() end

---Stops decoding.
function Scanner:close() end

---A file's sound, as mono samples from the start of playback.
---@class moonreel.Sound
local Sound = {}

---The next `count` samples as an `f32` column; fewer at the end, and then nil.
---@param count integer
---@return moonreel.Matrix?
function Sound:read(count) end

---Closes the file.
function Sound:close() end

---@class moonreel.Webm
local Webm = {}

---The next bytes; nil at the end.
---@return string?
function Webm:read() end

function Webm:close() end

local media = {}

---The media type under which browsers play the file as it is, or nil.
---@param path string
---@return string?
function media.browser_type(path) end

---A part of a file as WebM, converted as it is read.
---@param path string
---@param start number
---@param stop number
---@return moonreel.Webm
function media.webm(path, start, stop) end

---@param paths string[]
---@return moonreel.MediaInfo[]
function media.probe(paths) end

---@param paths string[]
---@param moments {at?: number, time?: number}[]
---@param size integer
---@return (moonreel.Image|false)[] images
---@return table<integer, string> problems
function media.frames(paths, moments, size) end

---@param paths string[]
---@param shots (moonreel.Matrix|boolean)[] For each file its shots, or whether it is one shot.
---@param opts moonreel.ScanOptions
---@param sizes integer[]
---@return moonreel.Scanner
function media.scan(paths, shots, opts, sizes) end

---Shot detection's block matching, on the bytes of two padded grids.
---@param a string
---@param b string
---@return integer
function media.match_blocks(a, b) end

---@param image moonreel.Image
---@param size integer
---@param quality integer
---@return string
function media.jpeg(image, size, quality) end

---@param image moonreel.Image
---@return string
function media.png(image) end

---@param bytes string
---@param size integer
---@return moonreel.Image
function media.decode(bytes, size) end

---@param image moonreel.Image
---@param width integer
---@param height integer
---@return moonreel.Image
function media.resize(image, width, height) end

---Each cue's text is an ASS event.
---@param path string
---@param index integer
---@return {start: number, stop: number, text: string}[]
function media.subtitles(path, index) end

---@param path string
---@param rate integer
---@return moonreel.Sound
function media.sound(path, rate) end

return media
