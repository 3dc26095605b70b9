-- MediaMill's Joe: sequential forward selection over the visual kernels of key frames.
return { title = "Joe", compete = false, method = "forward", prefer = "visual", frames = "key" }
