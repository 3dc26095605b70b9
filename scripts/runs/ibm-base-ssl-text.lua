-- IBM's BaseSSLText: BaseSSL fused with a search of the transcripts for each concept's name.
-- IBM wrote a query for each concept: add `queries = { boat = "ship ferry harbour" }`.
local base_ssl = dofile(debug.getinfo(1, "S").source:match("^@(.-)[^/]*$") .. "ibm-base-ssl.lua")
return { title = "BaseSSLText", method = "fuse", runs = { base_ssl, { method = "text" } } }
