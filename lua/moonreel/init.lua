-- The public names of moonreel. Each loads on first use, so a script pays only for what it calls.
local mr = require("moonreel.util.tables").lazy({
  -- Collections
  open = "moonreel.open",
  cluster = "moonreel.cluster",
  neighbours = "moonreel.search.neighbours",
  sheet = "moonreel.web.sheet",

  -- Media
  media = "moonreel.media",

  -- Descriptors
  describe = "moonreel.describe",

  -- Sound
  audio = "moonreel.audio",

  -- Codebooks and devices
  codebook = "moonreel.codebook",
  device = "moonreel.device:use",

  -- Learning
  learn = "moonreel.learn",
  concepts = "moonreel.concepts",
  models = "moonreel.models",

  -- Scores and fusion
  scores = "moonreel.scores",
  fusion = "moonreel.fusion",
  fuse = "moonreel.fusion.fuse:fuse",
  tune = "moonreel.fusion.tune",
  range = "moonreel.fusion.space:range",
  weights = "moonreel.fusion.space:weights",

  -- Evaluation
  eval = "moonreel.eval",
  read_run = "moonreel.eval.runs:read",
  write_run = "moonreel.eval.runs:write",
  read_qrels = "moonreel.eval.qrels:read",
  read_topics = "moonreel.eval.topics:read",
  experiment = "moonreel.experiment",
  shared = "moonreel.util.shared:source",

  -- Text and search
  text = "moonreel.text",
  search = "moonreel.search",

  -- Interactive use
  session = "moonreel.session",
  repl = "moonreel.repl",
  help = "moonreel.reference.help",
  show = "moonreel.repl.show",

  -- Basics
  matrix = "moonreel.matrix",
  random = "moonreel.native.base:random",
  threads = "moonreel.native.base:threads",
  log = "moonreel.util.log:redirect",
  version = "moonreel.version",
}, "moonreel name")

return mr
