-- MediaMill's Averell: an SVM on the kinds of SIFT alone, with the MAX over up to five more frames.
return {
  title = "Averell",
  compete = false,
  prefer = "*sift*",
  train_on = "key",
  frames = "max",
  extra_frames = 5,
}
