#ifndef MR_BIND_DESCRIBE_H
#define MR_BIND_DESCRIBE_H

#include "bind/common/bind.h"

/* A list of images, each small enough to describe. Pushes the array. */
const mr_image *mr_check_describable(lua_State *L, int arg, size_t *count);

/* Each adds its functions to the module on top of the stack. */
void mr_open_local_descriptors(lua_State *L);
void mr_open_global_descriptors(lua_State *L);

#endif
