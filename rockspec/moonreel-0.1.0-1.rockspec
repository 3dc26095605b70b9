rockspec_format = "3.0"
package = "moonreel"
version = "0.1.0-1"

-- `luarocks make` builds the checkout that it is run in. To install from a repository, put its
-- address here; scripts/install does so.
source = { url = "git+file://." }

description = {
  summary = "Video search research: from a folder of videos to a significance-tested run",
  detailed = [[
    Shot detection, visual and audio features, concept detectors, score fusion, TREC and TRECVID
    evaluation and interactive search, scripted in Lua on a C core.
  ]],
  license = "MIT",
  labels = { "video", "search", "machine-learning" },
}

supported_platforms = { "linux" }

-- The C libraries are found by pkg-config; doc/install.md lists them.
dependencies = {
  "lua >= 5.4, < 5.5",
  "argparse",
  "dkjson",
  "lpeg",
  "luaexpat",
  "luafilesystem",
}

build = {
  type = "make",
  variables = { BUILD = "build/rock", CFLAGS = "$(CFLAGS)", LUA_CFLAGS = "-I$(LUA_INCDIR)" },
  install_variables = { LUADIR = "$(LUADIR)", LIBDIR = "$(LIBDIR)" },
  install = { bin = { moonreel = "bin/moonreel" } },
  copy_directories = { "doc", "examples" },
}
