-- mr.models: pretrained networks, which ONNX Runtime runs. See doc/models.md.
return require("moonreel.util.tables").lazy({
  add = "moonreel.models.add",
  list = "moonreel.models.store:list",
  remove = "moonreel.models.store:remove",
  load = "moonreel.models.load",
  attach = "moonreel.models.texts:attach",
}, "name in mr.models")
