/* The Random type. */
#include "base/random.h"
#include "bind/base/base.h"

#define RANDOM "moonreel.Random"

static mr_random *check_random(lua_State *L) { return luaL_checkudata(L, 1, RANDOM); }

static int l_random(lua_State *L) {
  mr_random random = mr_random_stream(luaL_checkinteger(L, 1), luaL_optinteger(L, 2, 0));
  *(mr_random *)mr_push_object(L, RANDOM, sizeof random) = random;
  return 1;
}

static int l_uniform(lua_State *L) {
  lua_pushnumber(L, mr_random_uniform(check_random(L)));
  return 1;
}

static int l_normal(lua_State *L) {
  lua_pushnumber(L, mr_random_normal(check_random(L)));
  return 1;
}

static int l_integer(lua_State *L) {
  mr_random *random = check_random(L);
  lua_pushinteger(L, (lua_Integer)mr_random_below(random, mr_check_size(L, 2, 1, SIZE_MAX)) + 1);
  return 1;
}

static int l_sample(lua_State *L) {
  mr_random *random = check_random(L);
  size_t bound = mr_check_size(L, 2, 0, INT32_MAX), count = mr_check_size(L, 3, 0, bound);
  int32_t *drawn = mr_push_matrix(L, MR_I32, count, 1).data;
  mr_random_sample(random, bound, count, drawn);
  for (size_t i = 0; i < count; i++) drawn[i]++;
  return 1;
}

static int l_matrix(lua_State *L) {
  static const char *const distributions[] = {"uniform", "normal", NULL};
  mr_random *random = check_random(L);
  size_t rows = mr_check_size(L, 2, 0, INT32_MAX), cols = mr_check_size(L, 3, 0, INT32_MAX);
  bool normal = luaL_checkoption(L, 4, "uniform", distributions);
  float *values = mr_push_matrix(L, MR_F32, rows, cols).data;
  for (size_t i = 0; i < rows * cols; i++)
    values[i] = (float)(normal ? mr_random_normal(random) : mr_random_uniform(random));
  return 1;
}

void mr_open_random(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"uniform", l_uniform}, {"normal", l_normal}, {"integer", l_integer},
      {"sample", l_sample},   {"matrix", l_matrix}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"random", l_random}, {NULL, NULL}};
  mr_define_type(L, RANDOM, methods);
  luaL_setfuncs(L, functions, 0);
}
