/* moonreel.native.media: the entry point, and what its functions share. */
#include "bind/media/media.h"

#define RESULTS "moonreel.MediaResults"

typedef struct {
  char *items;
  size_t count, size;
  void (*release)(void *item);
} results;

static int l_release(lua_State *L) {
  results *held = luaL_checkudata(L, 1, RESULTS);
  while (held->count > 0) held->release(held->items + --held->count * held->size);
  return 0;
}

void *mr_push_results(lua_State *L, size_t count, size_t size, void (*release)(void *item)) {
  void *items;
  results *held = mr_push_with_payload(L, sizeof *held, count, size, &items);
  *held = (results){memset(items, 0, count * size), count, size, release};
  luaL_setmetatable(L, RESULTS);
  lua_toclose(L, -1);
  return items;
}

void mr_push_image_copy(lua_State *L, mr_image image) {
  memcpy(mr_push_image(L, image.width, image.height).rgb, image.rgb,
         image.width * image.height * 3);
}

void mr_set_integer(lua_State *L, const char *name, size_t value) {
  lua_pushinteger(L, (lua_Integer)value);
  lua_setfield(L, -2, name);
}

void mr_set_string(lua_State *L, const char *name, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, name);
}

void mr_set_info(lua_State *L, const mr_media_info *info) {
  static const char *const kinds[] = {"other", "video", "image", "audio"};
  mr_set_string(L, "kind", kinds[info->kind]);
  mr_set_number(L, "duration", info->duration);
  mr_set_integer(L, "width", info->extent.width);
  mr_set_integer(L, "height", info->extent.height);
  lua_pushboolean(L, info->has_audio);
  lua_setfield(L, -2, "has_audio");
  lua_newtable(L);
  for (size_t i = 0; i < info->track_count; i++) {
    const mr_subtitle_track *track = &info->tracks[i];
    lua_newtable(L);
    mr_set_integer(L, "index", track->stream + 1);
    mr_set_string(L, "codec", track->codec);
    if (track->language[0]) mr_set_string(L, "language", track->language);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "subtitles");
}

const char *mr_path_at(lua_State *L, int list, size_t index) {
  size_t length = 0;
  bool is_string = lua_rawgeti(L, list, (lua_Integer)index + 1) == LUA_TSTRING;
  const char *path = is_string ? lua_tolstring(L, -1, &length) : NULL;
  if (!path || strlen(path) != length) mr_raise(L, "item %zu of the list is not a path", index + 1);
  lua_pop(L, 1);
  return path;
}

int luaopen_moonreel_native_media(lua_State *L) {
  static const luaL_Reg release[] = {{"__gc", l_release}, {"__close", l_release}, {NULL, NULL}};
  av_log_set_level(AV_LOG_QUIET); /* faults are reported once, with the file's name */
  mr_open_common(L);
  mr_define_type(L, RESULTS, release);
  lua_newtable(L);
  mr_open_media_files(L);
  mr_open_images(L);
  mr_open_scanners(L);
  mr_open_sounds(L);
  mr_open_playback(L);
  return 1;
}
