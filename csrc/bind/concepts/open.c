/* moonreel.native.concepts: the loops of detectors that are not learners. */
#include "bind/learn/learn.h"
#include "concepts/colour.h"
#include "concepts/mean.h"

static int l_weighted_mean(lua_State *L) {
  lua_settop(L, 2);
  size_t count;
  const mr_matrix *parts = mr_check_alike(L, 1, &count);
  mr_matrix weights = mr_check_shaped(L, 2, MR_F64, count, parts[0].cols);
  mr_require_finite(L, weights, "the weights");
  mr_weighted_mean(parts, weights, mr_push_matrix(L, MR_F32, parts[0].rows, parts[0].cols));
  return 1;
}

static int l_colourfulness(lua_State *L) {
  lua_pushnumber(L, mr_colourfulness(mr_check_image(L, 1)));
  return 1;
}

int luaopen_moonreel_native_concepts(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"weighted_mean", l_weighted_mean}, {"colourfulness", l_colourfulness}, {NULL, NULL}};
  mr_open_common(L);
  luaL_newlib(L, functions);
  return 1;
}
