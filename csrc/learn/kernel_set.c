#include "learn/kernel_set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"
#include "learn/cholesky.h"

enum { TILE_ROWS = 96, TILE_COLS = 256 };

/* Below this share of the diagonal, what centring leaves is the rounding error of f32. */
static const double LEAST_VARIANCE = 1e-7;

double mr_centre(double *values, size_t count) {
  double sums[4] = {0};
  for (size_t i = 0; i < count; i++) sums[i % 4] += values[i];
  double mean = (sums[0] + sums[1] + sums[2] + sums[3]) / (double)count;
  for (size_t i = 0; i < count; i++) values[i] -= mean;
  return mean;
}

static mr_status measure_kernel(void *context, size_t j, size_t worker) {
  (void)worker;
  const mr_kernel_set *set = context;
  MR_SCOPED double *row = mr_allocate(set->n, sizeof *row);
  if (!row) return mr_out_of_memory();
  double *means = set->means + j * set->n, share = 1 / (double)set->n, diagonal = 0;
  mr_blas_serial();
  for (size_t i = 0; i < set->n; i++) {
    mr_cohort_kernel_row(set->cohort, set->kernels[j], i, 0, set->n, row);
    cblas_daxpy((int)set->n, share, row, 1, means, 1);
    diagonal += share * row[i];
  }
  for (size_t i = 0; i < set->n; i++) set->grands[j] += share * means[i];
  double variance = diagonal - set->grands[j];
  set->scales[j] = variance > LEAST_VARIANCE * fabs(diagonal) ? 1 / variance : 0;
  return MR_OK;
}

mr_status mr_kernel_set_create(mr_kernel_set *set, const mr_cohort *cohort,
                               const mr_matrix *kernels, size_t count) {
  *set = (mr_kernel_set){cohort, kernels, count, cohort->row_count, NULL, NULL, NULL};
  set->means = mr_allocate_zeroed(count * (set->n + 2), sizeof *set->means);
  if (!set->means) return mr_out_of_memory();
  set->grands = set->means + count * set->n;
  set->scales = set->grands + count;
  return mr_parallel_for(count, measure_kernel, set);
}

void mr_kernel_set_free(mr_kernel_set *set) { free(set->means); }

typedef struct {
  const mr_kernel_set *set;
  const double *weights;
  const double *offsets; /* centring subtracts offsets_i + offsets_k from entry (i, k) */
  double lambda;
  mr_matrix out;
} sum_job;

static mr_status sum_rows(void *context, size_t tile, size_t worker) {
  (void)worker;
  const sum_job *job = context;
  const mr_kernel_set *set = job->set;
  MR_SCOPED double *row = mr_allocate(set->n, sizeof *row);
  if (!row) return mr_out_of_memory();
  mr_blas_serial();
  for (size_t i = tile * TILE_ROWS; i < mr_min((tile + 1) * TILE_ROWS, set->n); i++) {
    double *out = mr_row(job->out, i);
    for (size_t k = 0; k <= i; k++) out[k] = -job->offsets[i] - job->offsets[k];
    out[i] += job->lambda;
    for (size_t j = 0; j < set->count; j++) {
      if (job->weights[j] == 0) continue;
      mr_cohort_kernel_row(set->cohort, set->kernels[j], i, 0, i + 1, row);
      cblas_daxpy((int)i + 1, job->weights[j] * set->scales[j], row, 1, out, 1);
    }
  }
  return MR_OK;
}

mr_status mr_kernel_set_factor(const mr_kernel_set *set, const double *weights, double lambda,
                               mr_matrix factor) {
  MR_SCOPED double *offsets = mr_allocate_zeroed(set->n, sizeof *offsets);
  if (!offsets) return mr_out_of_memory();
  for (size_t j = 0; j < set->count; j++)
    for (size_t i = 0; i < set->n; i++)
      offsets[i] += weights[j] * set->scales[j] * (set->means[j * set->n + i] - set->grands[j] / 2);
  sum_job job = {set, weights, offsets, lambda, factor};
  MR_TRY(mr_parallel_for(mr_ceil_div(set->n, TILE_ROWS), sum_rows, &job));
  return mr_cholesky(factor);
}

typedef struct {
  const mr_kernel_set *set;
  mr_matrix vectors;
  double *products;
} product_job;

static mr_status multiply_rows(void *context, size_t task, size_t worker) {
  (void)worker;
  const product_job *job = context;
  const mr_kernel_set *set = job->set;
  size_t j = task % set->count, first = task / set->count * TILE_ROWS;
  size_t rows = mr_min(TILE_ROWS, set->n - first);
  MR_SCOPED double *tile = mr_allocate((size_t)TILE_ROWS * TILE_COLS, sizeof *tile);
  if (!tile) return mr_out_of_memory();
  mr_blas_serial();
  for (size_t col = 0; col < set->n; col += TILE_COLS) {
    size_t cols = mr_min(TILE_COLS, set->n - col);
    for (size_t i = 0; i < rows; i++)
      mr_cohort_kernel_row(set->cohort, set->kernels[j], first + i, col, cols, tile + i * cols);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)job->vectors.rows, (int)rows,
                (int)cols, set->scales[j], (const double *)job->vectors.data + col, (int)set->n,
                tile, (int)cols, col > 0, job->products + j * set->n + first,
                (int)(set->count * set->n));
  }
  return MR_OK;
}

/* For v that sums to zero, the centred kernel's product is the original's, centred. */
mr_status mr_kernel_set_multiply(const mr_kernel_set *set, mr_matrix vectors, double *products) {
  product_job job = {set, vectors, products};
  MR_TRY(mr_parallel_for(set->count * mr_ceil_div(set->n, TILE_ROWS), multiply_rows, &job));
  for (size_t k = 0; k < vectors.rows * set->count; k++) mr_centre(products + k * set->n, set->n);
  return MR_OK;
}
