return require("moonreel.cli.parts")("export", {
  shots = "Print each shot's file, times and frames as CSV",
  scores = "Print each shot's concept probabilities as CSV",
  feature = "Write a feature as .npy or in LIBSVM's text format",
  codebooks = "Write the codebooks, for index --codebooks",
  lexicon = "Write the detectors and their codebooks as one portable file",
  session = "Print a session's marks as a run or qrels, or make a detector of them",
})
