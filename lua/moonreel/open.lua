-- mr.open, and the collection's methods that higher layers implement. Each loads on first use.
---@class moonreel.Collection
local Collection = require("moonreel.collection")
local shared = require("moonreel.util.shared")

---Adds files and folders, and finishes any work left from before.
---@param paths? string|string[]
---@param opts? moonreel.IndexOptions
---@return moonreel.IndexReport
function Collection:index(paths, opts)
  local index = require("moonreel.index")
  return index.run(self, paths, opts, function(_, report)
    require("moonreel.index.encode").all(self, report)
    index.conclude(self, report)
    if self.db:value("SELECT 1 FROM detector_sets") then
      require("moonreel.concepts.update")(self)
    end
  end)
end

---Trains a detector for each label, and scores every shot.
---@param labels moonreel.LabelSource
---@param opts? moonreel.LearnOptions
---@return moonreel.LearnReport
function Collection:learn(labels, opts)
  return require("moonreel.concepts").learn(self, labels, opts)
end

---Ranks shots for a text or a topic, by fusing whichever channels can answer it.
---@param topic string|moonreel.Query
---@param opts? moonreel.SearchOptions
---@return moonreel.Scores
function Collection:search(topic, opts)
  return (require("moonreel.search.automatic").search(self, topic, opts))
end

---Starts an interactive search, or resumes the saved one of that name.
---@param opts? moonreel.SessionOptions
---@return moonreel.Session
function Collection:session(opts)
  return require("moonreel.session").open(self, opts)
end

---Writes its detectors, with their codebooks, to one portable file.
---@param path string
---@param opts? moonreel.LexiconOptions
function Collection:export_lexicon(path, opts)
  require("moonreel.concepts.lexicon").export(self, path, opts)
end

---Adds a lexicon's detectors: computes the features that they need, and scores every shot.
---@param path string
---@param opts? moonreel.ImportLexiconOptions
---@return string[] names
function Collection:import_lexicon(path, opts)
  return require("moonreel.concepts.lexicon").import(self, path, opts)
end

---Ranks shots by their likeness to examples: shot ids, image files or clips.
---@param examples moonreel.Example|moonreel.Example[]
---@param opts? moonreel.LikeOptions
---@return moonreel.Scores
function Collection:like(examples, opts)
  return shared.call(require("moonreel.search.like"), self, examples, opts)
end

---Ranks shots by what is said in and around them. Double quotes make a phrase.
---@param text string
---@param opts? moonreel.TranscriptOptions
---@return moonreel.Scores
function Collection:transcript(text, opts)
  return shared.call(require("moonreel.text.speech").search, self, text, opts)
end

---What is said during a shot: a line for each transcript.
---@param which string|integer
---@param language? string
---@return string
function Collection:said(which, language)
  return require("moonreel.text.transcripts").said(self, which, language)
end

---The transcripts that it holds.
---@return moonreel.StoredTranscript[]
function Collection:transcripts()
  return require("moonreel.text.transcripts").list(self)
end

---The index of its transcripts, which suggests, completes and corrects words.
---@param language? string Default: the one that covers most shots.
---@return moonreel.TextIndex
function Collection:text_index(language)
  return require("moonreel.text.speech").index(self, language)
end

---Adds subtitle files, recognised speech or `shot,text` tables.
---@param paths string|string[]
---@param opts? moonreel.ImportTranscriptOptions
---@return moonreel.ImportReport
function Collection:import_transcripts(paths, opts)
  return require("moonreel.text.import")(self, paths, opts)
end

---Verifies the catalogue and the checksum of every file.
---@return moonreel.CheckReport
function Collection:check()
  return require("moonreel.collection.check")(self)
end

---Writes a feature's key-frame rows to a `.npy` file with a list of ids, or in LIBSVM's text format.
---@param name string
---@param path string
---@param opts? moonreel.ExchangeOptions
function Collection:export_feature(name, path, opts)
  require("moonreel.index.exchange").export(self, name, path, opts)
end

---Adds a feature that was computed elsewhere: a matrix, a `.npy` file or a LIBSVM text file.
---@param name string
---@param source string|moonreel.Matrix
---@param opts? moonreel.ExchangeOptions
---@return moonreel.Feature
function Collection:import_feature(name, source, opts)
  return require("moonreel.index.exchange").import(self, name, source, opts)
end

---Adds the shots of a master shot reference under their own ids. `index` then computes features.
---@param references string|string[] Files or folders.
---@param opts? moonreel.ImportShotsOptions
---@return moonreel.ImportShotsReport
function Collection:import_shots(references, opts)
  return require("moonreel.index.import_shots")(self, references, opts)
end

---Adds concept scores that were computed elsewhere: a table, a `.npy` file or a matrix.
---@param source string|moonreel.Matrix
---@param opts? moonreel.ImportScoresOptions
---@return string[] concepts
function Collection:import_scores(source, opts)
  return require("moonreel.index.import_scores")(self, source, opts)
end

---Saves the codebooks, so that another collection can be indexed with the same ones.
---@param path string
function Collection:export_codebooks(path)
  require("moonreel.index.features").export_codebooks(self, path)
end

-- `c.search(text)` would otherwise fail deep inside, on a collection that is a string.
for name, method in pairs(Collection) do
  if type(method) == "function" and name ~= "open" and not name:find("^__") then
    Collection[name] = function(self, ...)
      if getmetatable(self) == Collection then return method(self, ...) end
      error(("%s is a method: write c:%s(...), with a colon"):format(name, name), 0)
    end
  end
end

---Opens a collection.
---@param path string
---@param opts? moonreel.OpenOptions
---@return moonreel.Collection
local function open(path, opts)
  return Collection.open(path, opts)
end

return open
