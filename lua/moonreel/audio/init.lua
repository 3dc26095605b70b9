-- mr.audio: features of sound, the segmenter, and audio concepts. Events need only index and learn.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.audio")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local modules = tables.lazy({
  concepts = "moonreel.audio.concepts",
  segmenter = "moonreel.audio.segmenter",
  training = "moonreel.audio.training",
}, "module")

local audio = {}

---Features of each 10 ms: 20 MFCCs, their slopes, zero-crossing rate, brightness and bandwidth.
---@param samples moonreel.Matrix|number[] Mono, at 16 kHz, as `mr.media.sound` reads them.
---@return moonreel.Matrix
function audio.frames(samples)
  return native.frames(samples)
end

---Perceptual linear prediction of each 10 ms: 12 coefficients, the energy, and their slopes.
---@param samples moonreel.Matrix|number[] Mono, at 16 kHz.
---@return moonreel.Matrix
function audio.plp(samples)
  return native.plp(samples)
end

---Labels for each component to train: a CSV file with `file,label`, or a list of such rows.
---@class moonreel.SegmenterLabels
---@field speech? string|moonreel.LabelRow[] "speech", and any others, such as "music".
---@field background? string|moonreel.LabelRow[] Such as "clean", "noise" and "music".
---@field gender? string|moonreel.LabelRow[] "female", "male" and perhaps "child".
---@field speaker? string|moonreel.LabelRow[] Names.

---@class moonreel.SegmenterOptions
---@field steps? integer Batches of 128 frames for each perceptron (default 1000).
---@field noise? number The deviation of noise added to the standardised inputs (default 0.5).
---@field seed? integer Default 1.

local LABELS = { "string|table" }
local COMPONENTS = { speech = LABELS, background = LABELS, gender = LABELS, speaker = LABELS }
local TRAINING = {
  steps = { "integer", default = 1000, min = 1, max = 10000000 },
  noise = { "number", default = 0.5, min = 0, max = 100 },
  seed = { "integer", default = 1, min = 0, max = (1 << 31) - 1 },
}

---Trains a segmenter, with a perceptron for each component that has labels.
---@param labels moonreel.SegmenterLabels
---@param opts? moonreel.SegmenterOptions
---@return moonreel.Segmenter
function audio.train(labels, opts)
  local sources, checked =
    options.check("train", labels, COMPONENTS), options.check("train", opts, TRAINING)
  if not next(sources) then
    errors.fail("train: give labels for one or more of speech, background, gender and speaker")
  end
  local nets = {}
  for _, component in ipairs(tables.keys(sources)) do
    nets[component] = base.interruptible(modules.training, component, sources[component], checked)
  end
  return modules.segmenter.new(nets)
end

---Reads a segmenter that `save` wrote. Loading runs no code.
---@param path string
---@return moonreel.Segmenter
function audio.load(path)
  return modules.segmenter.load(path)
end

---Finds a recording's acoustic changes and clusters its speakers, which needs no training.
---@param path string
---@param opts? moonreel.SegmentOptions
---@return moonreel.SoundSegment[]
function audio.segment(path, opts)
  return modules.segmenter.new({}):segment(path, opts)
end

---@param where string
---@param c any
local function check_collection(where, c)
  if type(c) ~= "table" or not rawget(c, "db") then
    errors.fail("%s: the first argument must be a collection", where)
  end
end

---Adds those of female-voice, child-voice, music and dialogue that a segmenter can detect.
---@param c moonreel.Collection
---@param segmenter moonreel.Segmenter
---@return string[] names
function audio.add_concepts(c, segmenter)
  check_collection("add_concepts", c)
  if getmetatable(segmenter) ~= modules.segmenter then
    errors.fail("add_concepts: give a segmenter from mr.audio.train or mr.audio.load")
  end
  return modules.concepts.add(c, segmenter)
end

local VECTOR = { concepts = { "table" }, name = { "string", default = "audio-concepts" } }

---Stores each shot's audio concept scores as a feature, whose RBF kernel the learners can use.
---@param c moonreel.Collection
---@param opts? {concepts?: string[], name?: string} Default: all that are detected by sound alone.
---@return moonreel.Feature
function audio.concept_vector(c, opts)
  check_collection("concept_vector", c)
  return modules.concepts.vector(c, options.check("concept_vector", opts, VECTOR))
end

return audio
