#include "learn/compact.h"
#include "bind/learn/learn.h"

static int l_compact_basis(lua_State *L) {
  mr_matrix sample = mr_check_matrix(L, 1);
  luaL_argcheck(L, sample.rows > 0 && sample.cols > 0, 1, "the sample is empty");
  mr_require_finite(L, sample, "the sample");
  mr_basis basis = {.root = lua_toboolean(L, 2)};
  size_t axes = mr_check_size(L, 3, 0, sample.rows);
  basis.mean = mr_push_matrix(L, MR_F32, 1, sample.cols);
  basis.axes = mr_push_matrix(L, MR_F32, axes, sample.cols);
  mr_raise_unless_ok(L, mr_learn_basis(sample, &basis));
  lua_pushnumber(L, basis.scale);
  return 3;
}

static int l_compact_codes(lua_State *L) {
  mr_matrix rows = mr_check_matrix(L, 1);
  mr_basis basis = {lua_toboolean(L, 2), mr_check_matrix_of(L, 3, MR_F32),
                    mr_check_matrix_of(L, 4, MR_F32), mr_check_finite(L, 5)};
  if (basis.mean.rows != 1 || basis.mean.cols != rows.cols || basis.axes.cols != rows.cols)
    mr_raise(L, "expected rows of %zu values, got %zu", basis.mean.cols, rows.cols);
  size_t width = basis.axes.rows > 0 ? basis.axes.rows : rows.cols;
  mr_raise_unless_ok(L, mr_embed(basis, rows, mr_push_matrix(L, MR_I8, rows.rows, width)));
  return 1;
}

void mr_open_compact(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"compact_basis", l_compact_basis}, {"compact_codes", l_compact_codes}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
