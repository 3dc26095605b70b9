/* The kernel discriminants, SR-KDA and MK-FDA. */
#include <string.h>

#include "bind/learn/learn.h"
#include "learn/mkfda.h"
#include "learn/srkda.h"

static mr_matrix push_zeros(lua_State *L, size_t rows, size_t cols) {
  mr_matrix zeros = mr_push_matrix(L, MR_F64, rows, cols);
  memset(zeros.data, 0, mr_matrix_bytes(zeros));
  return zeros;
}

static int l_srkda(lua_State *L) {
  lua_settop(L, 4);
  mr_matrix labels = mr_check_matrix_as(L, 2, MR_I8);
  mr_matrix kernel = mr_check_shaped(L, 1, MR_F32, labels.rows, labels.rows);
  mr_require_finite(L, kernel, "the kernel");
  double delta = mr_check_finite(L, 3);
  const int32_t *groups =
      lua_isnil(L, 4) ? NULL : mr_check_vector(L, 4, MR_I32, labels.rows, "groups");
  mr_matrix out = push_zeros(L, labels.rows, labels.cols);
  mr_raise_unless_ok(L, groups ? mr_srkda_leave_groups_out(kernel, labels, groups, delta, out)
                               : mr_srkda_fit(kernel, labels, delta, out));
  return 1;
}

static int l_mkfda(lua_State *L) {
  lua_settop(L, 3);
  mr_mkfda_settings settings = {.p = mr_number_field(L, 3, "p", 2, 1, 1000),
                                .lambda = mr_number_field(L, 3, "lambda", 0.1, 1e-9, 1e18),
                                .tolerance = mr_number_field(L, 3, "tolerance", 1e-4, 1e-10, 1)};
  mr_matrix labels = mr_check_matrix_as(L, 2, MR_I8);
  size_t count;
  const mr_matrix *kernels = mr_check_alike(L, 1, &count);
  if (kernels[0].rows != labels.rows || kernels[0].cols != labels.rows)
    mr_raise(L, "expected kernels of %zu x %zu", labels.rows, labels.rows);
  for (size_t j = 0; j < count; j++) mr_require_finite(L, kernels[j], "a kernel");

  lua_newtable(L);
  int result = lua_gettop(L);
  mr_mkfda_model model;
  model.coefficients = push_zeros(L, labels.rows, labels.cols);
  lua_setfield(L, result, "coefficients");
  model.weights = push_zeros(L, count, labels.cols);
  lua_setfield(L, result, "weights");
  model.multipliers = push_zeros(L, count, labels.cols);
  lua_setfield(L, result, "multipliers");
  model.bias = push_zeros(L, 1, labels.cols).data;
  lua_setfield(L, result, "bias");
  model.gaps = push_zeros(L, 1, labels.cols).data;
  lua_setfield(L, result, "gaps");
  mr_raise_unless_ok(L, mr_mkfda_fit(kernels, count, labels, settings, &model));
  return 1;
}

void mr_open_discriminant(lua_State *L) {
  static const luaL_Reg functions[] = {{"srkda", l_srkda}, {"mkfda", l_mkfda}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
