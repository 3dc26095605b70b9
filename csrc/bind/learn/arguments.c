/* Arguments and results that the learners' bindings share. */
#include "bind/learn/learn.h"

const void *mr_check_vector(lua_State *L, int arg, mr_type type, size_t count, const char *what) {
  mr_matrix values = mr_check_matrix_as(L, arg, type);
  if (values.rows * values.cols != count)
    mr_raise(L, "expected %zu %s, got %zu", count, what, values.rows * values.cols);
  if (mr_first_nonfinite_row(values) < values.rows)
    mr_raise(L, "the %s include NaN or an infinity", what);
  return values.data;
}

const double *mr_check_numbers(lua_State *L, int arg, size_t count) {
  return mr_check_vector(L, arg, MR_F64, count, "numbers");
}

void mr_push_numbers(lua_State *L, const double *numbers, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushnumber(L, numbers[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

mr_matrix mr_check_shaped(lua_State *L, int arg, mr_type type, size_t rows, size_t cols) {
  mr_matrix given = mr_check_matrix_as(L, arg, type);
  if (given.rows != rows || given.cols != cols)
    mr_raise(L, "expected a matrix of %zu x %zu, got one of %zu x %zu", rows, cols, given.rows,
             given.cols);
  return given;
}

const mr_matrix *mr_check_alike(lua_State *L, int arg, size_t *count) {
  const mr_matrix *parts = mr_check_matrices(L, arg, count);
  luaL_argcheck(L, *count > 0, arg, "expected at least one matrix");
  for (size_t k = 0; k < *count; k++)
    if (parts[k].type != MR_F32 || parts[k].rows != parts[0].rows || parts[k].cols != parts[0].cols)
      luaL_argerror(L, arg, "expected f32 matrices of one shape");
  return parts;
}

const int32_t *mr_indices_field(lua_State *L, int arg, const char *name, size_t *count) {
  if (lua_isnil(L, arg)) return NULL;
  luaL_checktype(L, arg, LUA_TTABLE);
  if (lua_getfield(L, arg, name) == LUA_TNIL) return NULL;
  return mr_check_indices(L, lua_gettop(L), *count, count);
}
