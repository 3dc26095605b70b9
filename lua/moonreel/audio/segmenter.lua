-- The audio segmenter: change detection, the classifiers that it has, and speaker clustering.
local Clusters = require("moonreel.audio.clusters")
local base = require("moonreel.native.base")
local blocks = require("moonreel.audio.blocks")
local bundle = require("moonreel.util.bundle")
local changes = require("moonreel.audio.changes")
local classifier = require("moonreel.audio.classifier")
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.audio")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---Splits recordings at acoustic changes and classifies the parts. `mr.audio.train` makes one.
---@class moonreel.Segmenter
---@field nets table<string, moonreel.AudioClassifier> By component.
local Segmenter = {}
Segmenter.__index = Segmenter

---What the components make of some sound. A field is nil without its component, and in silence.
---@class moonreel.SoundClasses
---@field speech? string The label that the speech component gives, such as "speech" or "music".
---@field background? string
---@field gender? string Only for speech.
---@field speaker? string Only for speech.
---@field probabilities table<string, table<string, number>> By component, then by label.

---A stretch of sound between two acoustic changes.
---@class moonreel.SoundSegment: moonreel.SoundClasses
---@field start number Seconds.
---@field stop number
---@field cluster? integer For speech: the same number is the same voice, within one recording.

---@class moonreel.SegmentOptions
---@field penalty? number Higher gives fewer changes (default 1).
---@field threshold? number Higher gives fewer speaker clusters (default 1, as in BIC).

local OPTIONS = {
  penalty = { "number", default = 1, min = 0, max = 1e6 },
  threshold = { "number", default = 1, min = 0, max = 1e6 },
}
local PATH, FILE_KIND = { "string", required = true }, "segmenter"
local OF_SPEECH = { gender = true, speaker = true }
local FRAME_RATE, EDGE_SECONDS = 100, 0.2 -- a silence holds some frames of its neighbours
local WITHOUT_VOLUME = base.sequence(2, 20) -- MFCCs, among a block's cepstra

---@param nets table<string, moonreel.AudioClassifier>
---@return moonreel.Segmenter
function Segmenter.new(nets)
  return setmetatable({ nets = nets }, Segmenter)
end

function Segmenter:__tostring()
  local parts = tables.map(tables.keys(self.nets), function(component)
    return ("%s (%s)"):format(component, table.concat(self.nets[component].classes, ", "))
  end)
  return "Segmenter: " .. table.concat(tables.extend({ "changes", "clusters" }, parts), ", ")
end

---@param nets table<string, moonreel.AudioClassifier>
---@param plp moonreel.Matrix
---@param evidence table<string, moonreel.SoundEvidence> Gains what these frames say.
local function weigh(nets, plp, evidence)
  for component, net in pairs(nets) do
    evidence[component] = classifier.weigh(net, plp, evidence[component])
  end
end

---@param nets table<string, moonreel.AudioClassifier>
---@param evidence table<string, moonreel.SoundEvidence>
---@return moonreel.SoundClasses
---@return boolean is_speech Without the speech component, everything is.
local function decide(nets, evidence)
  local found = { probabilities = {} } ---@type table<string, any>
  for component, own in pairs(evidence) do
    found[component], found.probabilities[component] = classifier.decide(nets[component], own)
  end
  local is_speech = not nets.speech or found.speech == "speech"
  for component in pairs(is_speech and {} or OF_SPEECH) do
    found[component], found.probabilities[component] = nil, nil
  end
  return found, is_speech
end

---Classifies a whole recording as one segment.
---@param path string
---@return moonreel.SoundClasses
function Segmenter:classify(path)
  local evidence = {}
  base.interruptible(
    blocks,
    options.value("classify", "the path", path, PATH),
    false,
    function(block)
      weigh(self.nets, block.plp, evidence)
    end
  )
  return (decide(self.nets, evidence))
end

---A pause or a raised voice is an acoustic change too, but the turn goes on.
---@param segments moonreel.SoundSegment[]
---@param segment moonreel.SoundSegment
local function append(segments, segment)
  local last = segments[#segments]
  local same = last and segment.cluster and last.cluster == segment.cluster
  if not (same and last.background == segment.background and last.speaker == segment.speaker) then
    return table.insert(segments, segment)
  end
  local share = (segment.stop - segment.start) / (segment.stop - last.start)
  for component, probabilities in pairs(last.probabilities) do
    for label, value in pairs(probabilities) do
      probabilities[label] = value + share * (segment.probabilities[component][label] - value)
    end
  end
  last.stop = segment.stop
end

---Splits the sound of a file into segments, classifies them, and clusters their speakers.
---@param path string
---@param opts? moonreel.SegmentOptions
---@return moonreel.SoundSegment[]
function Segmenter:segment(path, opts)
  options.value("segment", "the path", path, PATH)
  local checked = options.check("segment", opts, OPTIONS)
  local segments, clusters, evidence, moments = {}, Clusters.new(checked.threshold), {}, nil
  base.interruptible(changes, path, checked.penalty, function(piece, stop)
    weigh(self.nets, piece.plp, evidence)
    local voiced = classifier.audible(piece.plp, classifier.components.speaker.range)
    if voiced:rows() > 0 then
      moments = native.moments(piece.cepstra:take(voiced):columns(WITHOUT_VOLUME), moments)
    end
    if not stop then return end
    local start = segments[1] and segments[#segments].stop or 0.0
    local audible = moments and moments:get(1, 1) / FRAME_RATE or 0
    if audible < math.min(EDGE_SECONDS, (stop - start) / 4) then
      evidence, moments = {}, nil
    end
    local found, is_speech = decide(self.nets, evidence)
    local cluster = is_speech and moments and clusters:place(moments, found.gender) or nil
    append(segments, tables.merge(found, { start = start, stop = stop, cluster = cluster }))
    evidence, moments = {}, nil
  end)
  return segments
end

---Writes the segmenter to one file.
---@param path string
function Segmenter:save(path)
  bundle.save(options.value("save", "the path", path, PATH), FILE_KIND, self.nets)
end

---@param path string
---@return moonreel.Segmenter
function Segmenter.load(path)
  local nets = bundle.load(options.value("load", "the path", path, PATH), FILE_KIND)
  local usable, problem = errors.try(function()
    weigh(nets, base.filled(1, native.plp({ 0 }):cols(), 0), {})
  end)
  if not usable then errors.fail("%s: not a usable segmenter (%s)", path, problem) end
  return Segmenter.new(nets)
end

return Segmenter
