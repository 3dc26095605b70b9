-- IBM's BNet: BaseSSL reranked by naive Bayes over the other concepts, and over those of --source.
local here = debug.getinfo(1, "S").source:match("^@(.-)[^/]*$")
return function(c, folder)
  local source = dofile(here .. "ibm-cross-domain.lua")(c, folder).source
  return {
    title = "BNet",
    method = "bayes",
    run = dofile(here .. "ibm-base-ssl.lua"),
    source = source,
  }
end
