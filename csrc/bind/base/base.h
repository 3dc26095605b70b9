/* The parts of moonreel.native.base. Each adds functions to the table on top of the stack. */
#ifndef MR_BIND_BASE_H
#define MR_BIND_BASE_H

#include "bind/common/bind.h"

void mr_open_constructors(lua_State *L);
void mr_open_files(lua_State *L);
void mr_open_interrupts(lua_State *L);
void mr_open_random(lua_State *L);

#endif
