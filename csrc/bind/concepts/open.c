/* moonreel.native.concepts: the loops of detectors that are not learners. */
#include "bind/learn/learn.h"
#include "concepts/colour.h"
#include "concepts/compete.h"
#include "concepts/mean.h"
#include "concepts/project.h"
#include "learn/cholesky.h"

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

static int l_compete(lua_State *L) {
  mr_matrix log_odds = mr_check_matrix_of(L, 1, MR_F32);
  double none = mr_check_finite(L, 2);
  luaL_argcheck(L, none > 0, 2, "expected positive odds");
  mr_compete(log_odds, none, mr_push_matrix(L, MR_F32, log_odds.rows, log_odds.cols));
  return 1;
}

static mr_matrix check_bytes(lua_State *L, int arg) {
  mr_matrix rows = mr_check_matrix(L, arg);
  luaL_argcheck(L, rows.type == MR_U8 || rows.type == MR_ROOT8, arg, "expected u8 or root8");
  return rows;
}

static int l_project(lua_State *L) {
  mr_matrix rows = check_bytes(L, 1), weights = mr_check_matrix_of(L, 2, MR_I8);
  if (weights.cols != rows.cols)
    mr_raise(L, "expected rows of %zu values, got %zu", weights.cols, rows.cols);
  mr_matrix out = mr_push_matrix(L, MR_F32, rows.rows, weights.rows);
  mr_raise_unless_ok(L, mr_project_bytes(rows, weights, out));
  return 1;
}

static int l_centred(lua_State *L) {
  mr_matrix rows = check_bytes(L, 1);
  size_t first = mr_check_size(L, 2, 1, rows.cols), last = mr_check_size(L, 3, first, rows.cols);
  double *means = mr_push_scratch(L, last - first + 1, sizeof *means);
  mr_centred_vectors(rows, first - 1, mr_push_matrix(L, MR_F32, rows.rows, last - first + 1),
                     means);
  mr_push_numbers(L, means, last - first + 1);
  return 2;
}

static int l_ridge(lua_State *L) {
  mr_matrix gram = mr_check_matrix(L, 1), targets = mr_check_matrix_as(L, 2, MR_F64);
  double ridge = mr_check_finite(L, 3);
  luaL_argcheck(L, gram.rows > 0 && gram.cols == gram.rows, 1, "expected a square matrix");
  luaL_argcheck(L, targets.rows == gram.rows, 2, "expected a row for each example");
  mr_require_finite(L, gram, "the products");
  mr_matrix factor = mr_push_matrix(L, MR_F64, gram.rows, gram.cols);
  mr_matrix by_target = mr_push_matrix(L, MR_F64, targets.cols, targets.rows);
  mr_raise_unless_ok(L, mr_convert(gram, factor));
  for (size_t i = 0; i < factor.rows; i++) ((double *)mr_row(factor, i))[i] += ridge;
  mr_transpose(targets, by_target);
  mr_raise_unless_ok(L, mr_cholesky(factor));
  mr_raise_unless_ok(L, mr_cholesky_solve(factor, by_target));
  mr_transpose(by_target, mr_push_matrix(L, MR_F64, targets.rows, targets.cols));
  return 1;
}

int luaopen_moonreel_native_concepts(lua_State *L) {
  static const luaL_Reg functions[] = {{"weighted_mean", l_weighted_mean},
                                       {"colourfulness", l_colourfulness},
                                       {"compete", l_compete},
                                       {"project", l_project},
                                       {"centred", l_centred},
                                       {"ridge", l_ridge},
                                       {NULL, NULL}};
  mr_open_common(L);
  luaL_newlib(L, functions);
  lua_pushinteger(L, MR_MOST_WEIGHT);
  lua_setfield(L, -2, "MOST_WEIGHT");
  return 1;
}
