#ifndef MR_BIND_DESCRIBE_H
#define MR_BIND_DESCRIBE_H

#include "bind/common/bind.h"

/* Each adds its functions and tables to the module on top of the stack. */
void mr_open_local_descriptors(lua_State *L);

#endif
