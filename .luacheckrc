std = "lua54"
max_line_length = 100
max_comment_line_length = 120
self = false
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["types"] = { unused_args = false, ignore = { "241" } } -- classes are declared, not used
