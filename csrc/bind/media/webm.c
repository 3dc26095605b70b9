/* Playback in a browser. A Webm's user value is the path, which it borrows. */
#include "media/webm.h"
#include "bind/media/media.h"

#define WEBM "moonreel.Webm"

static const double LATEST_SECOND = 1e7;

typedef struct {
  mr_webm webm;
  uint8_t *piece;
} handle;

static int l_browser_type(lua_State *L) {
  mr_input input;
  mr_status status = mr_open_input((mr_source){.path = mr_check_path(L, 1)}, &input);
  const char *type = status == MR_OK ? mr_browser_type(&input) : NULL;
  mr_close_input(&input);
  mr_raise_unless_ok(L, status);
  lua_pushstring(L, type);
  return 1;
}

static void close_unless_ok(lua_State *L, handle *self, mr_status status) {
  if (status != MR_OK) mr_close_webm(&self->webm);
  mr_raise_unless_ok(L, status);
}

static int l_webm(lua_State *L) {
  const char *path = mr_check_path(L, 1);
  double start = mr_check_finite(L, 2), stop = mr_check_finite(L, 3);
  if (start < 0 || stop <= start || stop > LATEST_SECOND)
    mr_raise(L, "%s: cannot play from %g s to %g s", path, start, stop);
  handle *self = mr_push_object(L, WEBM, sizeof *self);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  close_unless_ok(L, self, mr_open_webm(path, start, stop, &self->webm));
  return 1;
}

static int l_read(lua_State *L) {
  handle *self = luaL_checkudata(L, 1, WEBM);
  if (!self->webm.muxer) mr_raise(L, "the stream is closed");
  size_t size = 0;
  av_freep(&self->piece);
  close_unless_ok(L, self, mr_read_webm(&self->webm, &self->piece, &size));
  if (size == 0) return 0;
  lua_pushlstring(L, (const char *)self->piece, size);
  return 1;
}

static int l_close(lua_State *L) {
  handle *self = luaL_checkudata(L, 1, WEBM);
  av_freep(&self->piece);
  mr_close_webm(&self->webm);
  return 0;
}

void mr_open_playback(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"read", l_read}, {"close", l_close}, {"__close", l_close}, {"__gc", l_close}, {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"browser_type", l_browser_type}, {"webm", l_webm}, {NULL, NULL}};
  mr_define_type(L, WEBM, methods);
  luaL_setfuncs(L, functions, 0);
}
