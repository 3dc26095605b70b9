std = "lua54"
self = false
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["types"] = { unused_args = false, ignore = { "241" } } -- classes are declared, not used
