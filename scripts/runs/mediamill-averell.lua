-- MediaMill's Averell: an SVM on four kinds of SIFT, with the MAX over up to five more frames.
local sifts = { "dense-sift", "harris-sift", "*-opponent-sift", "*-c-sift", "*-rgb-sift" }
return { title = "Averell", method = "svm", prefer = sifts, frames = "max", extra_frames = 5 }
