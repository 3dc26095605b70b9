/* Matrix arithmetic for the learners written in Lua. */
#include <math.h>

#include "bind/learn/learn.h"
#include "learn/blas.h"
#include "learn/columns.h"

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

static int l_summarise(lua_State *L) {
  static const char *const names[] = {"mean", "deviation", "lowest", "highest"};
  mr_matrix values = mr_check_matrix(L, 1);
  mr_matrix summary = mr_push_matrix(L, MR_F64, MR_SUMMARY_ROWS, values.cols);
  mr_raise_unless_ok(L, mr_summarise_columns(values, summary));
  lua_newtable(L);
  for (size_t row = 0; row < MR_SUMMARY_ROWS; row++) {
    mr_push_numbers(L, mr_row(summary, row), values.cols);
    lua_setfield(L, -2, names[row]);
  }
  return 1;
}

static int scale_columns(lua_State *L, bool sigmoid) {
  mr_matrix values = mr_check_matrix(L, 1);
  const double *scales = mr_check_numbers(L, 2, values.cols);
  const double *offsets = mr_check_numbers(L, 3, values.cols);
  mr_scale_columns(values, scales, offsets, sigmoid,
                   mr_push_matrix(L, MR_F32, values.rows, values.cols));
  return 1;
}

static int l_affine(lua_State *L) { return scale_columns(L, false); }
static int l_sigmoid(lua_State *L) { return scale_columns(L, true); }

static int l_merge(lua_State *L) {
  static const char *const rules[] = {"mean", "max", "min", "product", "first", NULL};
  mr_merge rule = (mr_merge)luaL_checkoption(L, 2, NULL, rules);
  size_t count;
  const mr_matrix *parts = mr_check_alike(L, 1, &count);
  mr_merge_elements(parts, count, rule, mr_push_matrix(L, MR_F32, parts[0].rows, parts[0].cols));
  return 1;
}

static int l_bins(lua_State *L) {
  mr_matrix values = mr_check_matrix_as(L, 1, MR_F32);
  size_t bins = mr_check_size(L, 2, 1, 1024);
  mr_bin_columns(values, bins, mr_push_matrix(L, MR_F32, values.rows, values.cols * bins));
  return 1;
}

static int l_nonzero_rows(lua_State *L) {
  mr_matrix values = mr_check_matrix_as(L, 1, MR_F32);
  mr_matrix rows = mr_push_matrix(L, MR_I32, values.rows, 1);
  size_t count = 0;
  for (size_t i = 0; i < values.rows; i++)
    if (cblas_sasum(values.cols, mr_row(values, i), 1) != 0)
      ((int32_t *)rows.data)[count++] = (int32_t)i + 1;
  mr_push_view(L, mr_slice(rows, 0, count), -1);
  return 1;
}

/* Copies the piece on top of the stack into `out`. */
static void place_piece(lua_State *L, mr_matrix out) {
  int piece = lua_gettop(L);
  size_t rows = out.rows, cols = out.cols;
  const int32_t *to_rows = mr_indices_field(L, piece, "rows", &rows);
  const int32_t *to_cols = mr_indices_field(L, piece, "cols", &cols);
  lua_getfield(L, piece, "values");
  const float *values = mr_check_shaped(L, lua_gettop(L), MR_F32, rows, cols).data;
  for (size_t i = 0; i < rows; i++) {
    float *row = mr_row(out, to_rows ? (size_t)to_rows[i] - 1 : i);
    for (size_t j = 0; j < cols; j++) row[to_cols ? (size_t)to_cols[j] - 1 : j] = *values++;
  }
}

static int l_assemble(lua_State *L) {
  size_t rows = mr_check_size(L, 1, 0, INT32_MAX), cols = mr_check_size(L, 2, 0, INT32_MAX);
  luaL_checktype(L, 3, LUA_TTABLE);
  float background = (float)luaL_optnumber(L, 4, NAN);
  mr_matrix out = mr_push_matrix(L, MR_F32, rows, cols);
  int result = lua_gettop(L);
  for (size_t at = 0; at < rows * cols; at++) ((float *)out.data)[at] = background;
  for (lua_Integer i = 1; lua_rawgeti(L, 3, i) != LUA_TNIL; i++) {
    luaL_argcheck(L, lua_istable(L, -1), 3, "expected a list of tables");
    place_piece(L, out);
    lua_settop(L, result);
  }
  lua_settop(L, result);
  return 1;
}

void mr_open_algebra(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"product", l_product}, {"summarise", l_summarise},
      {"affine", l_affine},   {"sigmoid", l_sigmoid},
      {"merge", l_merge},     {"assemble", l_assemble},
      {"bins", l_bins},       {"nonzero_rows", l_nonzero_rows},
      {NULL, NULL},
  };
  luaL_setfuncs(L, functions, 0);
}
