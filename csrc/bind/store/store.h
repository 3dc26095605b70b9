/* The parts of moonreel.native.store. Each adds functions to the table on top of the stack. */
#ifndef MR_BIND_STORE_H
#define MR_BIND_STORE_H

#include "bind/common/bind.h"

void mr_open_database(lua_State *L);
void mr_open_rows(lua_State *L);
void mr_open_nearest(lua_State *L);

#endif
