/* The Sound type. Its user value is the path, which the input borrows. */
#include "media/sound.h"
#include "bind/media/media.h"

#define SOUND "moonreel.Sound"

enum { LOWEST_RATE = 1000, HIGHEST_RATE = 192000, LONGEST_READ = 1 << 28 };

typedef struct {
  mr_input input;
  mr_sound sound;
} handle;

static void close_handle(handle *self) {
  mr_close_sound(&self->sound);
  mr_close_input(&self->input);
}

static int l_sound(lua_State *L) {
  mr_source source = {.path = mr_check_path(L, 1)};
  int rate = (int)mr_check_size(L, 2, LOWEST_RATE, HIGHEST_RATE);
  handle *self = mr_push_object(L, SOUND, sizeof *self);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  mr_status status = mr_open_input(source, &self->input);
  if (status == MR_OK) status = mr_open_sound(&self->input, rate, &self->sound);
  if (status != MR_OK) close_handle(self);
  mr_raise_unless_ok(L, status);
  return 1;
}

static int l_read(lua_State *L) {
  handle *self = luaL_checkudata(L, 1, SOUND);
  if (!self->input.format) mr_raise(L, "the sound is closed");
  mr_matrix samples = mr_push_matrix(L, MR_F32, mr_check_size(L, 2, 1, LONGEST_READ), 1);
  size_t count;
  mr_raise_unless_ok(L, mr_read_sound(&self->sound, samples.data, samples.rows, &count));
  if (count == 0)
    lua_pushnil(L);
  else
    mr_push_view(L, mr_slice(samples, 0, count), lua_gettop(L));
  return 1;
}

static int l_close(lua_State *L) {
  close_handle(luaL_checkudata(L, 1, SOUND));
  return 0;
}

void mr_open_sounds(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"read", l_read}, {"close", l_close}, {"__close", l_close}, {"__gc", l_close}, {NULL, NULL}};
  mr_define_type(L, SOUND, methods);
  lua_pushcfunction(L, l_sound);
  lua_setfield(L, -2, "sound");
}
