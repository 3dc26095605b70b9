-- MediaMill's Jack: l2 MK-FDA over the visual kernels, and the audio kernel where there is one.
return {
  title = "Jack",
  compete = false,
  method = "mkfda",
  p = 2,
  prefer = { "visual", "audio" },
  frames = "key",
}
