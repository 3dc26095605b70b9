-- MediaMill's Luke: sequential forward selection, with AVG or MAX over all frames.
return {
  title = "Luke",
  compete = false,
  method = "forward",
  prefer = "visual",
  train_on = "key",
  frames = "best",
}
