-- One classifying component of the segmenter (MediaMill 2.4): a perceptron on 9 frames of PLP.
local base = require("moonreel.native.base")
local learn = require("moonreel.native.learn")
local native = require("moonreel.native.audio")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

local classifier = {}

local CONTEXT, CONTEXT_STEP, HIDDEN, ENERGY_COLUMN = 9, 2, 250, 13
local SCORED_EVERY = 4 -- neighbouring frames share most of their context

---@class moonreel.AudioComponent
---@field range integer Frames further than this many dB below the nearby peak are passed over.
---@field centred boolean Whether the mean cepstrum is subtracted.

-- A voice is judged where it is loud, and the kind of sound also by its pauses.
---@type table<string, moonreel.AudioComponent>
classifier.components = {
  speech = { range = 58, centred = true },
  background = { range = 58, centred = false },
  gender = { range = 30, centred = true },
  speaker = { range = 30, centred = false },
}

---Plain data.
---@class moonreel.AudioClassifier: moonreel.AudioComponent
---@field classes string[]
---@field scales number[] With `offsets`, they standardise the inputs.
---@field offsets number[]
---@field weights moonreel.Matrix

---The frames that are within `range` dB of their peak.
---@param plp moonreel.Matrix
---@param range integer
---@return moonreel.Matrix
function classifier.audible(plp, range)
  local above = learn.affine(plp:columns { ENERGY_COLUMN }, { 1 }, { range + 0.5 })
  return store.select(above:astype("i32"))
end

---A microphone or a room adds a constant to the cepstrum.
---@param plp moonreel.Matrix
---@param audible integer[]
---@return moonreel.Matrix
local function without_channel(plp, audible)
  local offsets = tables.map(learn.summarise(plp:take(audible)).mean, function(mean, column)
    return column < ENERGY_COLUMN and -mean or 0
  end)
  return learn.affine(plp, base.filled(1, #offsets, 1), offsets)
end

---The inputs of every so many audible frames.
---@param how moonreel.AudioComponent
---@param plp moonreel.Matrix
---@param every integer
---@return moonreel.Matrix
function classifier.inputs(how, plp, every)
  local audible, centres = classifier.audible(plp, how.range):values(), {}
  for index = math.min(every, #audible) // 2 + 1, #audible, every do
    centres[#centres + 1] = audible[index]
  end
  if how.centred and centres[1] then plp = without_channel(plp, audible) end
  return native.contexts(plp, centres, CONTEXT, CONTEXT_STEP)
end

---@param net moonreel.AudioClassifier
---@param inputs moonreel.Matrix
---@return integer[] sizes
---@return moonreel.Matrix standardised
local function posed(net, inputs)
  return { inputs:cols(), HIDDEN, HIDDEN, #net.classes },
    learn.affine(inputs, net.scales, net.offsets)
end

---@param how moonreel.AudioComponent
---@param examples table<string, moonreel.Matrix> The inputs of each class.
---@param opts {steps: integer, noise: number, seed: integer}
---@return moonreel.AudioClassifier
function classifier.fit(how, examples, opts)
  local net, parts, truths = tables.merge(how, { classes = tables.keys(examples) }), {}, {}
  for class, name in ipairs(net.classes) do
    parts[class], truths[class] =
      examples[name], base.filled(examples[name]:rows(), 1, class, "i32")
  end
  local inputs = base.stack(parts)
  local summary = learn.summarise(inputs)
  net.scales, net.offsets = {}, {}
  for column, deviation in ipairs(summary.deviation) do
    net.scales[column] = 1 / math.max(deviation, 1e-3)
    net.offsets[column] = -summary.mean[column] * net.scales[column]
  end
  local sizes, standardised = posed(net, inputs)
  net.weights = learn.perceptron_train(sizes, standardised, base.stack(truths), opts)
  return net
end

---Sums of each class's log-probability, over `frames` frames.
---@alias moonreel.SoundEvidence {[integer]: number, frames: integer}

---Adds what some frames say to the evidence so far.
---@param net moonreel.AudioClassifier
---@param plp moonreel.Matrix
---@param evidence? moonreel.SoundEvidence
---@return moonreel.SoundEvidence? evidence Nil while nothing has been audible.
function classifier.weigh(net, plp, evidence)
  local inputs = classifier.inputs(net, plp, SCORED_EVERY)
  if inputs:rows() == 0 then return evidence end
  local sizes, standardised = posed(net, inputs)
  local means = learn.summarise(learn.perceptron_score(sizes, standardised, net.weights)).mean
  evidence = evidence or { frames = 0 }
  evidence.frames = evidence.frames + inputs:rows()
  for class, mean in ipairs(means) do
    evidence[class] = (evidence[class] or 0) + mean * inputs:rows()
  end
  return evidence
end

---The likeliest class, and the frames' geometric mean probabilities, scaled to sum to 1.
---@param net moonreel.AudioClassifier
---@param evidence moonreel.SoundEvidence
---@return string
---@return table<string, number>
function classifier.decide(net, evidence)
  local best, total, probabilities = 1, 0, {}
  for class, sum in ipairs(evidence) do
    if sum > evidence[best] then best = class end
  end
  for class, name in ipairs(net.classes) do
    probabilities[name] = math.exp((evidence[class] - evidence[best]) / evidence.frames)
    total = total + probabilities[name]
  end
  for name, value in pairs(probabilities) do
    probabilities[name] = value / total
  end
  return net.classes[best], probabilities
end

return classifier
