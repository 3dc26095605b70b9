-- IBM's CrossDomain: the baseline, trained on pictures from elsewhere. Give --source a folder with
-- a subfolder for each label. To join labels, add `define = { vehicle = { "bus", "van" } }`.
return function(_, folder)
  local source = folder and { folder = folder, run = { method = "rsbag", frames = "key" } }
  return { title = "CrossDomain", method = "cross-domain", source = source }
end
