#ifndef MR_BIND_CODEBOOK_H
#define MR_BIND_CODEBOOK_H

#include "bind/common/bind.h"

/* Each adds its functions to the table on top of the stack. */
void mr_open_words(lua_State *L);
void mr_open_device(lua_State *L);

#endif
