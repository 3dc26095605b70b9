/* What the files of this binding share. */
#ifndef MR_BIND_MEDIA_H
#define MR_BIND_MEDIA_H

#include "bind/common/bind.h"
#include "media/probe.h"

/* Pushes count * size zeroed bytes for results that the core allocates. `release` is called on each
 * item when the C function returns, or when an error leaves it. */
void *mr_push_results(lua_State *L, size_t count, size_t size, void (*release)(void *item));

void mr_push_image_copy(lua_State *L, mr_image image);

/* These set fields of the table on top of the stack. */
void mr_set_integer(lua_State *L, const char *name, size_t value);
void mr_set_string(lua_State *L, const char *name, const char *value);
void mr_set_info(lua_State *L, const mr_media_info *info);

/* Item `index` of the list at `list`, a string without NUL bytes that the list keeps alive. */
const char *mr_path_at(lua_State *L, int list, size_t index);

/* Each adds its functions to the module's table. */
void mr_open_media_files(lua_State *L);
void mr_open_images(lua_State *L);
void mr_open_scanners(lua_State *L);
void mr_open_sounds(lua_State *L);
void mr_open_playback(lua_State *L);

#endif
