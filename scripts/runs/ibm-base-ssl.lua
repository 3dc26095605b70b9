-- IBM's BaseSSL: the baseline fused with the principal-component semi-supervised SVM.
local baseline = { method = "rsbag", frames = "key" }
local semi_supervised = { method = "pcs3vm", prefer = "global", frames = "key" }
return { title = "BaseSSL", method = "fuse", runs = { baseline, semi_supervised } }
