-- mr.text: transcript files, text indexes and WordNet.
return require("moonreel.util.tables").lazy({
  read = "moonreel.text.formats:read",
  index = "moonreel.text.documents:index",
  save = "moonreel.text.documents:save",
  load = "moonreel.text.documents:load",
  words = "moonreel.native.text:words",
  stem = "moonreel.native.text:stem",
  wordnet = "moonreel.text.wordnet",
}, "name in mr.text")
