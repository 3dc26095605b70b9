#include "concepts/project.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/chi2.h"

enum { ROWS_A_TASK = 10 * MR_TILE_ROWS, CACHE_LINE = 64 };

void mr_tile_products_plain(const uint8_t *const rows[MR_TILE_ROWS],
                            const int8_t *const weights[MR_TILE_WEIGHTS], size_t dims,
                            int32_t sums[MR_TILE_ROWS][MR_TILE_WEIGHTS]) {
  for (size_t r = 0; r < MR_TILE_ROWS; r++)
    for (size_t w = 0; w < MR_TILE_WEIGHTS; w++) {
      int32_t sum = 0;
#pragma omp simd reduction(+ : sum)
      for (size_t d = 0; d < dims; d++) sum += rows[r][d] * weights[w][d];
      sums[r][w] = sum;
    }
}

/* What a row's codes are multiplied by. */
static float unit_of(mr_matrix rows, size_t row) {
  mr_row_summary summary;
  bool histogram = rows.type == MR_ROOT8 && mr_summarise_row(rows, row, &summary) == MR_OK;
  return histogram ? sqrtf(summary.unit) : 1;
}

typedef struct {
  mr_matrix rows, weights, out;
  mr_tile_products *tile;
} projection;

/* Tiles that reach past an edge repeat the last row, and those sums are dropped. */
static void add_tile(const projection *job, size_t row, size_t weight, size_t first_dim) {
  const uint8_t *rows[MR_TILE_ROWS];
  const int8_t *weights[MR_TILE_WEIGHTS];
  for (size_t r = 0; r < MR_TILE_ROWS; r++)
    rows[r] = (const uint8_t *)mr_row(job->rows, mr_min(row + r, job->rows.rows - 1)) + first_dim;
  for (size_t w = 0; w < MR_TILE_WEIGHTS; w++)
    weights[w] =
        (const int8_t *)mr_row(job->weights, mr_min(weight + w, job->weights.rows - 1)) + first_dim;
  int32_t sums[MR_TILE_ROWS][MR_TILE_WEIGHTS];
  size_t dims = mr_min(MR_TILE_DIMS, job->rows.cols - first_dim);
  job->tile(rows, weights, dims, sums);
  for (size_t r = 0; r < mr_min(MR_TILE_ROWS, job->rows.rows - row); r++)
    for (size_t w = 0; w < mr_min(MR_TILE_WEIGHTS, job->weights.rows - weight); w++)
      ((float *)mr_row(job->out, row + r))[weight + w] += (float)sums[r][w];
}

/* Each tile fetches its share of the rows that come next, so that none waits for memory. */
static void prefetch(const projection *job, size_t row, size_t weight, size_t first_dim) {
  size_t dims = mr_min(MR_TILE_DIMS, job->rows.cols - first_dim), weights = job->weights.rows;
  size_t end = mr_min(dims, dims * (weight + MR_TILE_WEIGHTS) / weights);
  for (size_t next = row; next < mr_min(row + MR_TILE_ROWS, job->rows.rows); next++)
    for (size_t at = dims * weight / weights; at < end; at += CACHE_LINE)
      __builtin_prefetch((const char *)mr_row(job->rows, next) + first_dim + at, 0, 2);
}

static mr_status project_rows(void *context, size_t index, size_t worker) {
  (void)worker;
  const projection *job = context;
  size_t first = index * ROWS_A_TASK, end = mr_min(first + ROWS_A_TASK, job->rows.rows);
  memset(mr_row(job->out, first), 0, (end - first) * mr_row_bytes(job->out));
  for (size_t dim = 0; dim < job->rows.cols; dim += MR_TILE_DIMS)
    for (size_t row = first; row < end; row += MR_TILE_ROWS)
      for (size_t weight = 0; weight < job->weights.rows; weight += MR_TILE_WEIGHTS) {
        prefetch(job, row + MR_TILE_ROWS, weight, dim);
        add_tile(job, row, weight, dim);
      }
  for (size_t row = first; row < end; row++) {
    float unit = unit_of(job->rows, row), *out = mr_row(job->out, row);
    for (size_t c = 0; c < job->out.cols; c++) out[c] *= unit;
  }
  return MR_OK;
}

mr_status mr_project_bytes(mr_matrix rows, mr_matrix weights, mr_matrix out) {
  mr_tile_products *tile = MR_PICK_AVX2(mr_tile_products_avx2, mr_tile_products_plain);
  projection job = {rows, weights, out, MR_PICK_VNNI(mr_tile_products_vnni, tile)};
  return mr_parallel_for(mr_ceil_div(rows.rows, ROWS_A_TASK), project_rows, &job);
}

void mr_centred_vectors(mr_matrix rows, size_t first, mr_matrix out, double *means) {
  memset(means, 0, out.cols * sizeof *means);
  for (size_t row = 0; row < rows.rows; row++) {
    const uint8_t *codes = (const uint8_t *)mr_row(rows, row) + first;
    float unit = unit_of(rows, row), *values = mr_row(out, row);
#pragma omp simd
    for (size_t d = 0; d < out.cols; d++) {
      values[d] = unit * (float)codes[d];
      means[d] += values[d];
    }
  }
  for (size_t d = 0; d < out.cols; d++) means[d] /= (double)mr_max(rows.rows, 1);
  for (size_t row = 0; row < rows.rows; row++) {
    float *values = mr_row(out, row);
#pragma omp simd
    for (size_t d = 0; d < out.cols; d++) values[d] -= (float)means[d];
  }
}
