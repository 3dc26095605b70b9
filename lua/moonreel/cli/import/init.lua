return require("moonreel.cli.parts")("import", {
  feature = "Add a feature from a .npy or LIBSVM text file",
  transcripts = "Add subtitles or recognised speech",
})
