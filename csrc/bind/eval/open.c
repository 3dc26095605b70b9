/* moonreel.native.eval: significance tests, scores as table cells, and the entry point. */
#include <math.h>

#include "bind/eval/eval.h"
#include "eval/decimal.h"
#include "eval/significance.h"

static const double *check_differences(lua_State *L, size_t *count) {
  mr_matrix differences = mr_check_matrix_as(L, 1, MR_F64);
  mr_require_finite(L, differences, "the differences");
  *count = differences.rows * differences.cols;
  return differences.data;
}

static int l_t_test(lua_State *L) {
  size_t count;
  const double *differences = check_differences(L, &count);
  lua_pushnumber(L, mr_t_test(differences, count));
  return 1;
}

static int l_randomisation_test(lua_State *L) {
  size_t count, trials = mr_check_size(L, 2, 1, INT64_MAX), seed = mr_check_size(L, 3, 0, SIZE_MAX);
  const double *differences = check_differences(L, &count);
  double p;
  mr_raise_unless_ok(L, mr_randomisation_test(differences, count, trials, seed, &p));
  lua_pushnumber(L, p);
  return 1;
}

static int l_cells(lua_State *L) {
  mr_matrix scores = mr_check_matrix_of(L, 1, MR_F32);
  lua_newtable(L);
  for (size_t row = 0; row < scores.rows; row++) {
    const float *values = mr_row(scores, row);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (size_t col = 0; col < scores.cols; col++) {
      luaL_addchar(&line, ',');
      char *end = luaL_prepbuffsize(&line, MR_DECIMAL_SIZE);
      if (!isnan(values[col])) luaL_addsize(&line, mr_write_float(values[col], end));
    }
    luaL_pushresult(&line);
    lua_rawseti(L, -2, (lua_Integer)row + 1);
  }
  return 1;
}

int luaopen_moonreel_native_eval(lua_State *L) {
  static const luaL_Reg functions[] = {{"cells", l_cells},
                                       {"t_test", l_t_test},
                                       {"randomisation_test", l_randomisation_test},
                                       {NULL, NULL}};
  mr_open_common(L);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "moonreel.scores"); /* defines Items and Scores */
  lua_call(L, 1, 0);
  luaL_newlib(L, functions);
  mr_open_judgements(L);
  mr_open_judged(L);
  mr_open_trec_files(L);
  return 1;
}
