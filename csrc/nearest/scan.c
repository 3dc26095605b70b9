#include "nearest/scan.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/parallel.h"

enum {
  TASK_BYTES = 1 << 20,
  TILE_BYTES = 1 << 14, /* stays in the first cache while every query passes over it */
};

void mr_scan_plain(const int8_t *codes, size_t rows, size_t dims, const int16_t *query,
                   int32_t *nearest) {
  for (size_t row = 0; row < rows; row++, codes += dims) {
    int32_t sum = 0;
    for (size_t i = 0; i < dims; i++) sum += (codes[i] - query[i]) * (codes[i] - query[i]);
    if (sum < nearest[row]) nearest[row] = sum;
  }
}

typedef struct {
  mr_matrix codes;
  size_t first;
} stretch;

typedef struct {
  const stretch *stretches;
  mr_stretch_visitor *visit;
  const void *context;
} walk;

static mr_status visit_stretch(void *context, size_t index, size_t worker) {
  (void)worker;
  const walk *job = context;
  job->visit(job->context, job->stretches[index].codes, job->stretches[index].first);
  return MR_OK;
}

mr_status mr_for_stretches(const mr_matrix *blocks, size_t count, size_t dims,
                           mr_stretch_visitor *visit, const void *context) {
  if (dims == 0 || dims > MR_MAX_CODE_BYTES)
    return mr_fail(MR_EARGUMENT, "a query is 1 to %d signed bytes", MR_MAX_CODE_BYTES);
  size_t tasks = 0, task_rows = mr_round_up(mr_ceil_div(TASK_BYTES, dims), 4);
  for (size_t i = 0; i < count; i++) {
    if (blocks[i].type != MR_I8 || blocks[i].cols != dims)
      return mr_fail(MR_EARGUMENT, "the codes must be %zu signed bytes, like the query", dims);
    tasks += mr_ceil_div(blocks[i].rows, task_rows);
  }
  MR_SCOPED stretch *stretches = mr_allocate(tasks, sizeof *stretches);
  if (!stretches) return mr_out_of_memory();
  for (size_t i = 0, task = 0, first = 0; i < count; first += blocks[i++].rows)
    for (size_t row = 0; row < blocks[i].rows; row += task_rows)
      stretches[task++] =
          (stretch){mr_slice(blocks[i], row, mr_min(task_rows, blocks[i].rows - row)), first + row};
  return mr_parallel_for(tasks, visit_stretch, &(walk){stretches, visit, context});
}

typedef struct {
  const int16_t *queries;
  size_t query_count;
  mr_scan_kernel *kernel;
  int32_t *nearest;
} scan;

static void scan_stretch(const void *context, mr_matrix codes, size_t first) {
  const scan *job = context;
  int32_t *nearest = job->nearest + first;
  size_t dims = codes.cols, tile = mr_round_up(mr_ceil_div(TILE_BYTES, dims), 4);
  for (size_t row = 0; row < codes.rows; row++) nearest[row] = INT32_MAX;
  for (size_t row = 0; row < codes.rows; row += tile)
    for (size_t query = 0; query < job->query_count; query++)
      job->kernel(mr_row(codes, row), mr_min(tile, codes.rows - row), dims,
                  job->queries + query * dims, nearest + row);
}

mr_status mr_scan_codes(const mr_matrix *blocks, size_t count, mr_matrix queries,
                        int32_t *nearest) {
  if (queries.type != MR_I8 || queries.rows == 0)
    return mr_fail(MR_EARGUMENT, "a query is 1 to %d signed bytes", MR_MAX_CODE_BYTES);
  MR_SCOPED int16_t *widened = mr_allocate(queries.rows * queries.cols, sizeof *widened);
  if (!widened) return mr_out_of_memory();
  for (size_t i = 0; i < queries.rows * queries.cols; i++)
    widened[i] = (int16_t)((int8_t *)queries.data)[i];
  scan job = {widened, queries.rows, MR_PICK_AVX2(mr_scan_avx2, mr_scan_plain), NULL};
  job.nearest = nearest;
  return mr_for_stretches(blocks, count, queries.cols, scan_stretch, &job);
}

/* A float's leading bits order distances into buckets under 1% wide. */
enum { BUCKET_SHIFT = 16, FIRST_BUCKET = 126 << 7, BUCKETS = 34 << 7 };

static size_t bucket_of(int32_t distance) {
  float shifted = (float)distance + 0.5F;
  uint32_t bits;
  memcpy(&bits, &shifted, sizeof bits);
  return (bits >> BUCKET_SHIFT) - FIRST_BUCKET;
}

/* The bucket in which the running count reaches `wanted`; *below counts those before it. */
static size_t bucket_reaching(const uint32_t *counts, size_t wanted, size_t *below) {
  size_t bucket = 0;
  for (*below = 0; bucket + 1 < BUCKETS && *below + counts[bucket] < wanted; bucket++)
    *below += counts[bucket];
  return bucket;
}

mr_status mr_shortlist(const int32_t *nearest, size_t rows, size_t dims, size_t wanted,
                       int32_t *out, size_t room, size_t *count) {
  MR_SCOPED uint32_t *counts = mr_allocate_zeroed(BUCKETS, sizeof *counts);
  if (!counts) return mr_out_of_memory();
  for (size_t row = 0; row < rows; row++) counts[bucket_of(nearest[row])]++;

  /* Rounding both vectors gives each difference a variance of 1/6, so a squared distance d has a
   * deviation of sqrt(2d/3). Allow four of those, and more where d itself is mostly rounding. */
  size_t below;
  uint32_t bits = (uint32_t)(bucket_reaching(counts, wanted, &below) + 1 + FIRST_BUCKET)
                  << BUCKET_SHIFT;
  float edge;
  memcpy(&edge, &bits, sizeof edge);
  double reach = edge + 4 * sqrt(2.0 * edge / 3) + (double)dims / 8;
  int32_t limit = (int32_t)fmin(reach, INT32_MAX);

  size_t crowded = bucket_reaching(counts, room, &below), spare = room - mr_min(below, room);
  *count = 0;
  for (size_t row = 0; row < rows; row++) {
    if (nearest[row] > limit) continue;
    size_t bucket = bucket_of(nearest[row]);
    if (bucket > crowded || (bucket == crowded && spare == 0)) continue;
    spare -= bucket == crowded;
    out[(*count)++] = (int32_t)row + 1;
  }
  return MR_OK;
}
