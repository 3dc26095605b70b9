#include <stdlib.h>

#include "base/memory.h"
#include "bind/store/store.h"
#include "nearest/scan.h"
#include "nearest/slope.h"

enum { MOST_EXTRA_ROWS = 20000 };

static mr_status shortlist(const mr_matrix *blocks, size_t count, size_t rows, mr_matrix queries,
                           size_t wanted, mr_matrix *out) {
  MR_SCOPED int32_t *nearest = mr_allocate(rows, sizeof *nearest);
  if (!nearest) return mr_out_of_memory();
  MR_TRY(mr_scan_codes(blocks, count, queries, nearest));
  return mr_shortlist(nearest, rows, queries.cols, wanted, out->data, out->rows, &out->rows);
}

static int l_shortlist(lua_State *L) {
  size_t count, rows = 0;
  mr_matrix queries = mr_check_matrix_of(L, 2, MR_I8);
  size_t wanted = mr_check_size(L, 3, 1, INT32_MAX);
  const mr_matrix *blocks = mr_check_matrices(L, 1, &count);
  for (size_t i = 0; i < count; i++) rows += blocks[i].rows;
  luaL_argcheck(L, rows <= INT32_MAX, 1, "too many rows");
  mr_matrix found = mr_push_matrix(L, MR_I32, mr_min(rows, wanted + MOST_EXTRA_ROWS), 1);
  mr_raise_unless_ok(L, shortlist(blocks, count, rows, queries, wanted, &found));
  mr_push_view(L, found, -1);
  return 1;
}

static int l_scan_slope(lua_State *L) {
  size_t count, rows = 0;
  mr_matrix slope = mr_check_matrix_as(L, 2, MR_F32);
  mr_require_finite(L, slope, "the slope");
  double offset = mr_check_finite(L, 3), gamma = mr_check_finite(L, 4);
  const mr_matrix *blocks = mr_check_matrices(L, 1, &count);
  for (size_t i = 0; i < count; i++) rows += blocks[i].rows;
  float *out = mr_push_matrix(L, MR_F32, rows, 1).data;
  mr_raise_unless_ok(L, mr_scan_slope(blocks, count, slope, offset, gamma, out));
  return 1;
}

typedef struct {
  float distance;
  int32_t row;
} candidate;

static int nearer_first(const void *left, const void *right) {
  const candidate *a = left, *b = right;
  return a->distance < b->distance ? -1 : a->distance > b->distance ? 1 : a->row - b->row;
}

static int l_smallest(lua_State *L) {
  mr_matrix distances = mr_check_matrix_of(L, 1, MR_F32);
  mr_require_finite(L, distances, "the distances");
  size_t total = distances.rows * distances.cols;
  size_t count = mr_min(mr_check_size(L, 2, 0, SIZE_MAX), total);
  candidate *all = mr_push_scratch(L, total, sizeof *all);
  for (size_t i = 0; i < total; i++)
    all[i] = (candidate){((float *)distances.data)[i], (int32_t)i + 1};
  qsort(all, total, sizeof *all, nearer_first);
  int32_t *rows = mr_push_matrix(L, MR_I32, count, 1).data;
  for (size_t i = 0; i < count; i++) rows[i] = all[i].row;
  return 1;
}

void mr_open_nearest(lua_State *L) {
  static const luaL_Reg functions[] = {{"shortlist", l_shortlist},
                                       {"scan_slope", l_scan_slope},
                                       {"smallest", l_smallest},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
