/* Arguments and results that the learners' bindings share. */
#include "bind/learn/learn.h"

const double *mr_check_numbers(lua_State *L, int arg, size_t count) {
  mr_matrix numbers = mr_check_matrix_as(L, arg, MR_F64);
  if (numbers.rows * numbers.cols != count)
    luaL_argerror(L, arg, lua_pushfstring(L, "expected %I numbers", (lua_Integer)count));
  mr_require_finite(L, numbers, "a list of numbers");
  return numbers.data;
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
