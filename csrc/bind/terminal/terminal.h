#ifndef MR_BIND_TERMINAL_H
#define MR_BIND_TERMINAL_H

#include "bind/common/bind.h"

/* Adds read_line and add_history to the table on top of the stack. */
void mr_open_line_editor(lua_State *L);

#endif
