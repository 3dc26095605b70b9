/* Making matrices, and taking them as arguments. */
#include "bind/common/bind.h"

mr_matrix mr_push_matrix(lua_State *L, mr_type type, size_t rows, size_t cols) {
  if (rows > INT32_MAX || cols > INT32_MAX)
    mr_raise(L, "a matrix has at most %d rows or columns, not %zu x %zu", INT32_MAX, rows, cols);
  void *data;
  mr_matrix *matrix =
      mr_push_with_payload(L, sizeof *matrix, rows, cols * mr_type_size(type), &data);
  *matrix = (mr_matrix){data, rows, cols, type};
  luaL_setmetatable(L, MR_MATRIX);
  return *matrix;
}

void mr_push_view(lua_State *L, mr_matrix view, int owner) {
  owner = lua_absindex(L, owner);
  *(mr_matrix *)mr_push_object(L, MR_MATRIX, sizeof view) = view;
  lua_pushvalue(L, owner);
  lua_setiuservalue(L, -2, 1);
}

mr_matrix mr_check_matrix(lua_State *L, int arg) {
  return *(mr_matrix *)luaL_checkudata(L, arg, MR_MATRIX);
}

mr_matrix mr_check_matrix_of(lua_State *L, int arg, mr_type type) {
  mr_matrix matrix = mr_check_matrix(L, arg);
  if (matrix.type != type)
    luaL_argerror(L, arg,
                  lua_pushfstring(L, "expected a matrix of %s, got one of %s", mr_type_names[type],
                                  mr_type_names[matrix.type]));
  return matrix;
}

mr_matrix *mr_check_matrices(lua_State *L, int arg, size_t *count) {
  return mr_check_list_of(L, arg, MR_MATRIX, sizeof(mr_matrix), count);
}

/* Reads the list on top of the stack. */
static void read_row(lua_State *L, size_t row, size_t cols, double *values) {
  if (!lua_istable(L, -1) || lua_rawlen(L, -1) != cols)
    mr_raise(L, "row %zu must be a list of %zu numbers, like row 1", row + 1, cols);
  for (size_t col = 0; col < cols; col++) {
    if (lua_rawgeti(L, -1, (lua_Integer)col + 1) != LUA_TNUMBER)
      mr_raise(L, "row %zu, column %zu is a %s, not a number", row + 1, col + 1,
               luaL_typename(L, -1));
    values[col] = lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
}

static mr_matrix push_from_table(lua_State *L, int arg, mr_type type) {
  bool nested = lua_rawgeti(L, arg, 1) == LUA_TTABLE;
  size_t rows = nested ? lua_rawlen(L, arg) : 1, cols = lua_rawlen(L, nested ? -1 : arg);
  lua_pop(L, 1);
  mr_matrix matrix = mr_push_matrix(L, type, rows, cols);
  double *values = mr_push_scratch(L, cols, sizeof *values);
  for (size_t row = 0; row < rows; row++) {
    if (nested)
      lua_rawgeti(L, arg, (lua_Integer)row + 1);
    else
      lua_pushvalue(L, arg);
    read_row(L, row, cols, values);
    mr_write_doubles(matrix, row, values);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return matrix;
}

static const char *type_name(lua_State *L, int arg) {
  bool named = luaL_getmetafield(L, arg, "__name") == LUA_TSTRING;
  return named ? lua_tostring(L, -1) : luaL_typename(L, arg);
}

mr_matrix mr_check_matrix_as(lua_State *L, int arg, mr_type type) {
  arg = lua_absindex(L, arg);
  mr_matrix converted;
  if (lua_istable(L, arg)) {
    converted = push_from_table(L, arg, type);
  } else {
    if (!luaL_testudata(L, arg, MR_MATRIX))
      mr_raise(L, "expected a matrix or a list of numbers, got %s", type_name(L, arg));
    mr_matrix given = mr_check_matrix(L, arg);
    if (given.type == type) return given;
    converted = mr_push_matrix(L, type, given.rows, given.cols);
    mr_raise_unless_ok(L, mr_convert(given, converted));
  }
  lua_replace(L, arg);
  return converted;
}

void mr_require_finite(lua_State *L, mr_matrix matrix, const char *what) {
  size_t row = mr_first_nonfinite_row(matrix);
  if (row < matrix.rows) mr_raise(L, "row %zu of %s holds NaN or an infinity", row + 1, what);
}

const int32_t *mr_check_indices(lua_State *L, int arg, size_t limit, size_t *count) {
  mr_matrix given = mr_check_matrix_as(L, arg, MR_I32);
  luaL_argcheck(L, given.rows <= 1 || given.cols <= 1, arg, "expected one row or one column");
  const int32_t *indices = given.data;
  *count = given.rows * given.cols;
  for (size_t i = 0; i < *count; i++)
    if (indices[i] < 1 || (size_t)indices[i] > limit)
      mr_raise(L, "index %d is not from 1 to %zu", indices[i], limit);
  return indices;
}
