/* Bookkeeping over i32 columns of shot and row numbers, in which 0 means none. */
#include <string.h>

#include "bind/store/store.h"

static const int32_t *check_numbers(lua_State *L, int arg, size_t *count) {
  mr_matrix numbers = mr_check_matrix_as(L, arg, MR_I32);
  *count = numbers.rows * numbers.cols;
  return numbers.data;
}

static int32_t *push_numbers(lua_State *L, size_t count) {
  return mr_push_matrix(L, MR_I32, count, 1).data;
}

static int l_first_rows(lua_State *L) {
  size_t count;
  const int32_t *keys = check_numbers(L, 1, &count);
  size_t limit = mr_check_size(L, 2, 0, INT32_MAX);
  int32_t *rows = memset(push_numbers(L, limit), 0, limit * sizeof *rows);
  for (size_t row = count; row > 0; row--)
    if (keys[row - 1] > 0 && (size_t)keys[row - 1] <= limit) rows[keys[row - 1] - 1] = (int32_t)row;
  return 1;
}

static int l_lookup(lua_State *L) {
  size_t limit, count;
  const int32_t *values = check_numbers(L, 1, &limit), *keys = check_numbers(L, 2, &count);
  int32_t *found = push_numbers(L, count);
  for (size_t i = 0; i < count; i++)
    found[i] = keys[i] > 0 && (size_t)keys[i] <= limit ? values[keys[i] - 1] : 0;
  return 1;
}

static int l_select(lua_State *L) {
  size_t count, kept = 0;
  const int32_t *keys = check_numbers(L, 1, &count);
  lua_Integer least = (lua_Integer)mr_optional_size(L, 2, 1, 1, SIZE_MAX);
  bool first_only = lua_toboolean(L, 3);
  int32_t *rows = push_numbers(L, count);
  for (size_t row = 0; row < count; row++)
    if (keys[row] >= least && !(first_only && row > 0 && keys[row] == keys[row - 1]))
      rows[kept++] = (int32_t)row + 1;
  mr_push_view(L, (mr_matrix){rows, kept, 1, MR_I32}, -1);
  return 1;
}

/* before[i] counts the rows of the parts ahead of part i. */
static size_t part_of(const size_t *before, size_t parts, size_t row) {
  size_t low = 0, high = parts;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(before[middle] <= row ? &low : &high) = middle;
  }
  return low;
}

static int l_gather(lua_State *L) {
  size_t parts, count;
  lua_settop(L, 2);
  const mr_matrix *part = mr_check_matrices(L, 1, &parts);
  luaL_argcheck(L, parts > 0, 1, "the list is empty");
  size_t *before = mr_push_scratch(L, parts + 1, sizeof *before);
  before[0] = 0;
  for (size_t i = 0; i < parts; i++) {
    luaL_argcheck(L, part[i].cols == part[0].cols && part[i].type == part[0].type, 1,
                  "the matrices differ in columns or type");
    before[i + 1] = before[i] + part[i].rows;
  }
  const int32_t *rows = mr_check_indices(L, 2, before[parts], &count);
  size_t first = count > 0 ? (size_t)rows[0] - 1 : 0, own = part_of(before, parts, first), run = 0;
  while (run < count && (size_t)rows[run] == first + run + 1) run++;
  if (run == count && first + count <= before[own + 1]) { /* already side by side: no copy */
    lua_rawgeti(L, 1, (lua_Integer)own + 1);
    mr_push_view(L, mr_slice(part[own], first - before[own], count), -1);
    return 1;
  }
  mr_matrix out = mr_push_matrix(L, part[0].type, count, part[0].cols);
  for (size_t i = 0; i < count; i++) {
    size_t row = (size_t)rows[i] - 1;
    own = part_of(before, parts, row);
    memcpy(mr_row(out, i), mr_row(part[own], row - before[own]), mr_row_bytes(out));
  }
  return 1;
}

void mr_open_rows(lua_State *L) {
  static const luaL_Reg functions[] = {{"first_rows", l_first_rows},
                                       {"lookup", l_lookup},
                                       {"select", l_select},
                                       {"gather", l_gather},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
