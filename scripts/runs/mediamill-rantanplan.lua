-- MediaMill's Rantanplan: for each concept the best kernel library, with AVG or MAX over all frames.
local runs = {}
for index, library in ipairs { "visual", "words", "dense-*", "harris-*", "global" } do
  runs[index] =
    { title = library, method = "svm", prefer = library, train_on = "key", frames = "best" }
end
return { title = "Rantanplan", compete = false, method = "best", runs = runs }
