/* The parts of moonreel.native.learn. Each adds functions to the table on top of the stack. */
#ifndef MR_BIND_LEARN_H
#define MR_BIND_LEARN_H

#include "bind/common/bind.h"

void mr_open_algebra(lua_State *L);
void mr_open_compact(lua_State *L);

#endif
