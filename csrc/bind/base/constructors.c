/* The functions that make a Matrix or an Image. */
#include <string.h>

#include "base/file.h"
#include "bind/base/base.h"

#define MAPPING "moonreel.Mapping"

enum { LONGEST_EMPTY_SIDE = 1 << 24 };

static mr_type check_type(lua_State *L, int arg) {
  return (mr_type)luaL_checkoption(L, arg, "f32", mr_type_names);
}

static int l_matrix(lua_State *L) {
  mr_check_matrix_as(L, 1, check_type(L, 2));
  lua_settop(L, 1);
  return 1;
}

static int l_filled(lua_State *L) {
  size_t rows = mr_check_size(L, 1, 0, INT32_MAX), cols = mr_check_size(L, 2, 0, INT32_MAX);
  double value = luaL_checknumber(L, 3);
  mr_matrix out = mr_push_matrix(L, check_type(L, 4), rows, cols);
  if (rows == 0) return 1;
  double *values = mr_push_scratch(L, cols, sizeof *values);
  for (size_t col = 0; col < cols; col++) values[col] = value;
  for (size_t row = 0; row < rows; row++) mr_write_doubles(out, row, values);
  lua_pop(L, 1);
  return 1;
}

static int l_sequence(lua_State *L) {
  size_t first = mr_check_size(L, 1, 0, INT32_MAX);
  size_t last = mr_check_size(L, 2, first ? first - 1 : 0, INT32_MAX);
  mr_matrix out = mr_push_matrix(L, MR_I32, last + 1 - first, 1);
  for (size_t i = 0; i < out.rows; i++) ((int32_t *)out.data)[i] = (int32_t)(first + i);
  return 1;
}

/* Arguments 2 to 4 are the type, rows and columns. */
static mr_matrix check_layout(lua_State *L) {
  mr_matrix layout = {NULL, mr_check_size(L, 3, 0, INT32_MAX), mr_check_size(L, 4, 0, INT32_MAX),
                      check_type(L, 2)};
  luaL_argcheck(L, (double)layout.rows * (double)mr_row_bytes(layout) < 0x1p62, 3, "too large");
  return layout;
}

static int l_from_bytes(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  mr_matrix layout = check_layout(L);
  if (size != mr_matrix_bytes(layout))
    mr_raise(L, "expected %zu bytes, got %zu", mr_matrix_bytes(layout), size);
  memcpy(mr_push_matrix(L, layout.type, layout.rows, layout.cols).data, bytes, size);
  return 1;
}

static int l_unmap(lua_State *L) {
  mr_unmap(luaL_checkudata(L, 1, MAPPING));
  return 0;
}

static int l_map(lua_State *L) {
  const char *path = mr_check_path(L, 1);
  mr_matrix view = check_layout(L);
  size_t offset = mr_check_size(L, 5, 0, (size_t)1 << 62);
  if (offset % mr_type_size(view.type)) mr_raise(L, "%s: the values are misaligned", path);
  /* The file's size bounds every other shape, and with it the time of a loop over rows. */
  if (mr_matrix_bytes(view) == 0 && view.rows + view.cols > LONGEST_EMPTY_SIDE)
    mr_raise(L, "%s: declares %zu x %zu values, and so holds none", path, view.rows, view.cols);
  mr_mapping *mapping = mr_push_object(L, MAPPING, sizeof *mapping);
  mr_raise_unless_ok(L, mr_map(path, mapping));
  if (mapping->size < offset + mr_matrix_bytes(view))
    mr_raise(L, "%s: cut short, at %zu of %zu bytes", path, mapping->size,
             offset + mr_matrix_bytes(view));
  view.data = (char *)mapping->data + offset;
  mr_push_view(L, view, -1);
  return 1;
}

static int l_stack(lua_State *L) {
  size_t count, rows = 0;
  const mr_matrix *parts = mr_check_matrices(L, 1, &count);
  luaL_argcheck(L, count > 0, 1, "the list is empty");
  for (size_t i = 0; i < count; i++) {
    if (parts[i].cols != parts[0].cols || parts[i].type != parts[0].type)
      mr_raise(L, "matrix %zu has %zu columns of %s, but the first has %zu of %s", i + 1,
               parts[i].cols, mr_type_names[parts[i].type], parts[0].cols,
               mr_type_names[parts[0].type]);
    rows += parts[i].rows;
  }
  if (count == 1) {
    lua_rawgeti(L, 1, 1);
    return 1;
  }
  char *out = mr_push_matrix(L, parts[0].type, rows, parts[0].cols).data;
  for (size_t i = 0; i < count; i++) out = mempcpy(out, parts[i].data, mr_matrix_bytes(parts[i]));
  return 1;
}

static int l_beside(lua_State *L) {
  size_t count, cols = 0;
  const mr_matrix *parts = mr_check_matrices(L, 1, &count);
  luaL_argcheck(L, count > 0, 1, "the list is empty");
  for (size_t i = 0; i < count; i++) {
    if (parts[i].rows != parts[0].rows || parts[i].type != parts[0].type)
      mr_raise(L, "matrix %zu has %zu rows of %s, but the first has %zu of %s", i + 1,
               parts[i].rows, mr_type_names[parts[i].type], parts[0].rows,
               mr_type_names[parts[0].type]);
    cols += parts[i].cols;
  }
  luaL_argcheck(L, parts[0].type != MR_ROOT8, 1, "root8 rows stay whole; use :astype 'f32' first");
  char *out = mr_push_matrix(L, parts[0].type, parts[0].rows, cols).data;
  for (size_t row = 0; row < parts[0].rows; row++)
    for (size_t i = 0; i < count; i++)
      out = mempcpy(out, mr_row(parts[i], row), mr_row_bytes(parts[i]));
  return 1;
}

static int l_image(lua_State *L) {
  size_t width = mr_check_size(L, 1, 1, MR_MAX_IMAGE_SIDE);
  size_t height = mr_check_size(L, 2, 1, MR_MAX_IMAGE_SIDE), size;
  const char *rgb = luaL_checklstring(L, 3, &size);
  if (size != width * height * 3)
    mr_raise(L, "expected %zu bytes, got %zu", width * height * 3, size);
  memcpy(mr_push_image(L, width, height).rgb, rgb, size);
  return 1;
}

void mr_open_constructors(lua_State *L) {
  static const luaL_Reg mapping_methods[] = {{"__gc", l_unmap}, {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"matrix", l_matrix},         {"filled", l_filled}, {"sequence", l_sequence},
      {"from_bytes", l_from_bytes}, {"map", l_map},       {"stack", l_stack},
      {"beside", l_beside},         {"image", l_image},   {NULL, NULL},
  };
  mr_define_type(L, MAPPING, mapping_methods);
  luaL_setfuncs(L, functions, 0);
}
