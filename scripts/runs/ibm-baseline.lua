-- IBM's Baseline: random-subspace bagging on the global descriptors of key frames.
return { title = "Baseline", compete = false, method = "rsbag", frames = "key" }
