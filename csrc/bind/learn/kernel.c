/* Distances, similarities and the kernels made from them. */
#include "learn/kernel.h"
#include "bind/learn/learn.h"
#include "learn/blas.h"
#include "learn/emd.h"

static int pairwise(lua_State *L, mr_status (*compare)(mr_matrix, mr_matrix, mr_matrix)) {
  mr_matrix a = mr_check_matrix_as(L, 1, MR_F32);
  mr_matrix b = lua_isnoneornil(L, 2) ? a : mr_check_matrix_as(L, 2, MR_F32);
  if (a.cols != b.cols) mr_raise(L, "cannot compare rows of %zu and %zu values", a.cols, b.cols);
  mr_raise_unless_ok(L, compare(a, b, mr_push_matrix(L, MR_F32, a.rows, b.rows)));
  return 1;
}

static mr_status dot_products(mr_matrix a, mr_matrix b, mr_matrix out) {
  if (a.data == b.data && a.rows == b.rows) return mr_syrk(a, (mr_product){0}, out);
  return mr_gemm(a, b, (mr_product){.transpose_b = true}, out);
}

static int l_dot_products(lua_State *L) { return pairwise(L, dot_products); }
static int l_squared_distances(lua_State *L) { return pairwise(L, mr_pairwise_squared); }
static int l_intersections(lua_State *L) { return pairwise(L, mr_pairwise_intersection); }

static int l_emd(lua_State *L) {
  mr_matrix a = mr_check_matrix_as(L, 1, MR_F32);
  mr_matrix b = lua_isnoneornil(L, 2) ? a : mr_check_matrix_as(L, 2, MR_F32);
  size_t coordinates = mr_check_size(L, 3, 1, INT32_MAX);
  mr_require_finite(L, a, "the signatures");
  mr_require_finite(L, b, "the signatures");
  mr_raise_unless_ok(L, mr_emd(a, b, coordinates, mr_push_matrix(L, MR_F32, a.rows, b.rows)));
  return 1;
}

static int l_blend(lua_State *L) {
  lua_settop(L, 3);
  mr_blend blend = {.exponential = mr_boolean_field(L, 3, "exponential", false)};
  blend.parts = mr_check_alike(L, 1, &blend.count);
  blend.weights = mr_check_numbers(L, 2, blend.count);
  size_t rows = blend.parts[0].rows, cols = blend.parts[0].cols;
  blend.rows = mr_indices_field(L, 3, "rows", &rows);
  blend.cols = mr_indices_field(L, 3, "cols", &cols);
  mr_raise_unless_ok(L, mr_blend_kernels(&blend, mr_push_matrix(L, MR_F32, rows, cols)));
  return 1;
}

void mr_open_kernel(lua_State *L) {
  static const luaL_Reg functions[] = {{"dot_products", l_dot_products},
                                       {"squared_distances", l_squared_distances},
                                       {"intersections", l_intersections},
                                       {"emd", l_emd},
                                       {"blend", l_blend},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
