return require("moonreel.cli.parts")("import", {
  feature = "Add a feature from a .npy or LIBSVM text file",
  scores = "Add concept scores that were computed elsewhere",
  shots = "Add a master shot reference, with or without its videos",
  transcripts = "Add subtitles or recognised speech",
  lexicon = "Add the detectors of a lexicon, and score every shot",
})
