#ifndef MR_BIND_TEXT_H
#define MR_BIND_TEXT_H

#include "bind/common/bind.h"
#include "text/index.h"
#include "text/words.h"

mr_text mr_check_text(lua_State *L, int arg);

/* Pushes a table that holds a copy of each part by name, and frees the originals. */
void mr_push_text_parts(lua_State *L, mr_text_index *index);

/* Each adds its functions to the table on top of the stack. */
void mr_open_text_builder(lua_State *L);
void mr_open_text_index(lua_State *L);

#endif
