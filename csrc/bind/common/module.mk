# libmoonreel.so: csrc/base and this folder. It is a library, not a Lua module.
