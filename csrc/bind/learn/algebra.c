/* Matrix arithmetic for the learners written in Lua. */
#include "bind/learn/learn.h"
#include "learn/blas.h"

static int l_product(lua_State *L) {
  mr_type type = mr_check_matrix(L, 1).type == MR_F64 ? MR_F64 : MR_F32;
  mr_matrix a = mr_check_matrix_as(L, 1, type), b = mr_check_matrix_as(L, 2, type);
  mr_product how = {.transpose_a = mr_boolean_field(L, 3, "transpose_a", false),
                    .transpose_b = mr_boolean_field(L, 3, "transpose_b", false)};
  mr_matrix out =
      mr_push_matrix(L, type, how.transpose_a ? a.cols : a.rows, how.transpose_b ? b.rows : b.cols);
  mr_raise_unless_ok(L, mr_gemm(a, b, how, out));
  return 1;
}

void mr_open_algebra(lua_State *L) {
  static const luaL_Reg functions[] = {{"product", l_product}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
