/* The methods of Matrix. */
#include <string.h>

#include "bind/common/bind.h"

static void push_number(lua_State *L, mr_type type, double value) {
  if (type == MR_I32 || type == MR_I8 || type == MR_U8)
    lua_pushinteger(L, (lua_Integer)value);
  else
    lua_pushnumber(L, value);
}

/* Appends a row's values to the list on top of the stack, after `filled` others. */
static void append_row(lua_State *L, mr_matrix m, size_t row, double *scratch, size_t filled) {
  mr_read_doubles(m, row, scratch);
  for (size_t col = 0; col < m.cols; col++) {
    push_number(L, m.type, scratch[col]);
    lua_rawseti(L, -2, (lua_Integer)(filled + col) + 1);
  }
}

/* A root8 value depends on its whole row, so rows cannot be cut or rearranged. */
static mr_matrix check_elementwise(lua_State *L, int arg) {
  mr_matrix m = mr_check_matrix(L, arg);
  luaL_argcheck(L, m.type != MR_ROOT8, arg, "root8 rows stay whole; use :astype 'f32' first");
  return m;
}

static int l_rows(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)mr_check_matrix(L, 1).rows);
  return 1;
}

static int l_cols(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)mr_check_matrix(L, 1).cols);
  return 1;
}

static int l_type(lua_State *L) {
  lua_pushstring(L, mr_type_names[mr_check_matrix(L, 1).type]);
  return 1;
}

static int l_get(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  size_t row = mr_check_size(L, 2, 1, m.rows) - 1;
  size_t col = (m.cols == 1 ? mr_optional_size(L, 3, 1, 1, 1) : mr_check_size(L, 3, 1, m.cols)) - 1;
  double value;
  if (m.type == MR_ROOT8) {
    double *values = mr_push_scratch(L, m.cols, sizeof *values);
    mr_read_doubles(m, row, values);
    value = values[col];
  } else {
    mr_read_doubles((mr_matrix){mr_row(m, row), m.cols, 1, m.type}, col, &value);
  }
  push_number(L, m.type, value);
  return 1;
}

static int l_row(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  size_t row = mr_check_size(L, 2, 1, m.rows) - 1;
  double *scratch = mr_push_scratch(L, m.cols, sizeof *scratch);
  lua_createtable(L, (int)m.cols, 0);
  append_row(L, m, row, scratch, 0);
  return 1;
}

static int l_values(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  double *scratch = mr_push_scratch(L, m.cols, sizeof *scratch);
  lua_newtable(L);
  for (size_t row = 0; row < m.rows; row++) append_row(L, m, row, scratch, row * m.cols);
  return 1;
}

static int l_totable(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  double *scratch = mr_push_scratch(L, m.cols, sizeof *scratch);
  lua_createtable(L, (int)m.rows, 0);
  for (size_t row = 0; row < m.rows; row++) {
    lua_createtable(L, (int)m.cols, 0);
    append_row(L, m, row, scratch, 0);
    lua_rawseti(L, -2, (lua_Integer)row + 1);
  }
  return 1;
}

static int l_bytes(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  lua_pushlstring(L, m.data, mr_matrix_bytes(m));
  return 1;
}

static int l_write(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  const luaL_Stream *stream = luaL_checkudata(L, 2, LUA_FILEHANDLE);
  luaL_argcheck(L, stream->closef, 2, "the file is closed");
  size_t size = mr_matrix_bytes(m);
  return luaL_fileresult(L, fwrite(m.data, 1, size, stream->f) == size, NULL);
}

static int l_slice(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  size_t first = mr_check_size(L, 2, 1, m.rows + 1) - 1;
  size_t last = mr_optional_size(L, 3, m.rows, first, m.rows);
  mr_push_view(L, mr_slice(m, first, last - first), 1);
  return 1;
}

static int l_reshape(lua_State *L) {
  mr_matrix m = check_elementwise(L, 1);
  size_t rows = mr_check_size(L, 2, 0, INT32_MAX), cols = mr_check_size(L, 3, 0, INT32_MAX);
  luaL_argcheck(L, rows * cols == m.rows * m.cols, 2, "the number of values must stay the same");
  mr_push_view(L, (mr_matrix){m.data, rows, cols, m.type}, 1);
  return 1;
}

static int l_take(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  size_t count;
  const int32_t *rows = mr_check_indices(L, 2, m.rows, &count);
  mr_matrix out = mr_push_matrix(L, m.type, count, m.cols);
  for (size_t i = 0; i < count; i++)
    memcpy(mr_row(out, i), mr_row(m, rows[i] - 1), mr_row_bytes(m));
  return 1;
}

static inline void gather(const char *in, const int32_t *cols, size_t count, char *out,
                          size_t size) {
  for (size_t i = 0; i < count; i++) memcpy(out + i * size, in + (cols[i] - 1) * size, size);
}

static int l_columns(lua_State *L) {
  mr_matrix m = check_elementwise(L, 1);
  size_t count, size = mr_type_size(m.type);
  const int32_t *cols = mr_check_indices(L, 2, m.cols, &count);
  mr_matrix out = mr_push_matrix(L, m.type, m.rows, count);
  for (size_t row = 0; row < m.rows; row++) { /* constant sizes turn memcpy into one move */
    if (size == 1) gather(mr_row(m, row), cols, count, mr_row(out, row), 1);
    if (size == 4) gather(mr_row(m, row), cols, count, mr_row(out, row), 4);
    if (size == 8) gather(mr_row(m, row), cols, count, mr_row(out, row), 8);
  }
  return 1;
}

static int l_transpose(lua_State *L) {
  mr_matrix m = check_elementwise(L, 1);
  if (m.rows == 1 || m.cols == 1)
    mr_push_view(L, (mr_matrix){m.data, m.cols, m.rows, m.type}, 1);
  else
    mr_transpose(m, mr_push_matrix(L, m.type, m.cols, m.rows));
  return 1;
}

static int l_astype(lua_State *L) {
  mr_check_matrix(L, 1);
  mr_check_matrix_as(L, 1, (mr_type)luaL_checkoption(L, 2, NULL, mr_type_names));
  lua_settop(L, 1);
  return 1;
}

static int l_first_nonfinite(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  size_t row = mr_first_nonfinite_row(m);
  if (row == m.rows)
    lua_pushnil(L);
  else
    lua_pushinteger(L, (lua_Integer)row + 1);
  return 1;
}

static int l_equal(lua_State *L) {
  const mr_matrix *a = luaL_testudata(L, 1, MR_MATRIX), *b = luaL_testudata(L, 2, MR_MATRIX);
  lua_pushboolean(L, a && b && a->type == b->type && a->rows == b->rows && a->cols == b->cols &&
                         memcmp(a->data, b->data, mr_matrix_bytes(*a)) == 0);
  return 1;
}

static int l_tostring(lua_State *L) {
  mr_matrix m = mr_check_matrix(L, 1);
  lua_pushfstring(L, "Matrix %Ix%I %s", (lua_Integer)m.rows, (lua_Integer)m.cols,
                  mr_type_names[m.type]);
  return 1;
}

const luaL_Reg mr_matrix_methods[] = {
    {"rows", l_rows},       {"cols", l_cols},
    {"type", l_type},       {"get", l_get},
    {"row", l_row},         {"values", l_values},
    {"totable", l_totable}, {"bytes", l_bytes},
    {"write", l_write},     {"slice", l_slice},
    {"reshape", l_reshape}, {"take", l_take},
    {"columns", l_columns}, {"transpose", l_transpose},
    {"astype", l_astype},   {"first_nonfinite", l_first_nonfinite},
    {"__eq", l_equal},      {"__tostring", l_tostring},
    {NULL, NULL},
};
