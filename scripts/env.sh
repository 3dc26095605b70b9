# shellcheck shell=sh
# Points Lua 5.4 at this checkout. Set `root` to the checkout, then source this file.
export LUA_PATH_5_4="${root:?}/lua/?.lua;$root/lua/?/init.lua;${LUA_PATH_5_4:-;}"
export LUA_CPATH_5_4="$root/${MOONREEL_BUILD:-build/release}/?.so;${LUA_CPATH_5_4:-;}"
