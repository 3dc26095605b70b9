#include "learn/kernel.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"

enum { ROWS_A_TASK = 32 };

/* Moving both sets to b's mean keeps |a|^2 + |b|^2 - 2 a.b from cancelling. */
static void centre(mr_matrix from, const float *mean, float *to, float *norms) {
  for (size_t row = 0; row < from.rows; row++) {
    float *centred = to + row * from.cols;
    memcpy(centred, mr_row(from, row), mr_row_bytes(from));
    cblas_saxpy(from.cols, -1, mean, 1, centred, 1);
    norms[row] = cblas_sdot(from.cols, centred, 1, centred, 1);
  }
}

mr_status mr_pairwise_squared(mr_matrix a, mr_matrix b, mr_matrix out) {
  bool same = a.data == b.data && a.rows == b.rows;
  size_t own_rows = same ? 0 : a.rows, dims = b.cols;
  MR_SCOPED float *mean = mr_allocate_zeroed(dims, sizeof *mean);
  MR_SCOPED float *centred = mr_allocate(own_rows + b.rows, dims * sizeof *centred);
  MR_SCOPED float *norms = mr_allocate(own_rows + b.rows, sizeof *norms);
  if (!mean || !centred || !norms) return mr_out_of_memory();
  for (size_t row = 0; row < b.rows; row++)
    cblas_saxpy(dims, 1.0F / (float)b.rows, mr_row(b, row), 1, mean, 1);
  float *b_norms = norms + own_rows;
  centre(mr_slice(a, 0, own_rows), mean, centred, norms);
  centre(b, mean, centred + own_rows * dims, b_norms);
  a.data = centred;
  b.data = centred + own_rows * dims;
  MR_TRY(same ? mr_syrk(a, (mr_product){0}, out)
              : mr_gemm(a, b, (mr_product){.transpose_b = true}, out));
  for (size_t i = 0; i < out.rows; i++) {
    float *row = mr_row(out, i);
    for (size_t j = 0; j < out.cols; j++) {
      float distance = (norms[i] + b_norms[j]) - 2 * row[j];
      row[j] = distance < 0 ? 0 : distance;
    }
    if (same) row[i] = 0;
  }
  return MR_OK;
}

static void intersect(const float *const a[MR_INTERSECTION_ROWS], const float *b, size_t dims,
                      float *sums) {
  for (size_t i = 0; i < MR_INTERSECTION_ROWS; i++) {
    double sum = 0;
    for (size_t k = 0; k < dims; k++) sum += a[i][k] < b[k] ? a[i][k] : b[k];
    sums[i] = (float)sum;
  }
}

typedef struct {
  mr_matrix a, b, out;
} pairs_job;

static mr_status intersect_rows(void *context, size_t index, size_t worker) {
  (void)worker;
  const pairs_job *job = context;
  size_t first = index * ROWS_A_TASK, end = mr_min(first + ROWS_A_TASK, job->a.rows);
  for (size_t j = 0; j < job->b.rows; j++)
    for (size_t top = first; top < end; top += MR_INTERSECTION_ROWS) {
      const float *rows[MR_INTERSECTION_ROWS];
      float sums[MR_INTERSECTION_ROWS];
      for (size_t i = 0; i < MR_INTERSECTION_ROWS; i++)
        rows[i] = mr_row(job->a, mr_min(top + i, end - 1));
      MR_PICK_AVX2(mr_intersect_avx2, intersect)(rows, mr_row(job->b, j), job->b.cols, sums);
      for (size_t i = top; i < mr_min(top + MR_INTERSECTION_ROWS, end); i++)
        ((float *)mr_row(job->out, i))[j] = sums[i - top];
    }
  return MR_OK;
}

mr_status mr_pairwise_intersection(mr_matrix a, mr_matrix b, mr_matrix out) {
  pairs_job job = {a, b, out};
  return mr_parallel_for(mr_ceil_div(a.rows, ROWS_A_TASK), intersect_rows, &job);
}

static void exponentiate(float *values, size_t count) {
  for (size_t i = 0; i < count; i++) values[i] = expf(values[i]);
}

void mr_exponentiate(float *values, size_t count) {
  MR_PICK_AVX2(mr_exponentiate_avx2, exponentiate)(values, count);
}

typedef struct {
  const mr_blend *blend;
  mr_matrix out;
} blend_job;

static mr_status blend_rows(void *context, size_t index, size_t worker) {
  (void)worker;
  const blend_job *job = context;
  const mr_blend *blend = job->blend;
  size_t width = blend->parts[0].cols;
  MR_SCOPED float *whole = mr_allocate(width, sizeof *whole);
  if (!whole) return mr_out_of_memory();
  mr_blas_serial();
  for (size_t i = index * ROWS_A_TASK; i < mr_min((index + 1) * ROWS_A_TASK, job->out.rows); i++) {
    size_t row = blend->rows ? (size_t)blend->rows[i] - 1 : i;
    float *out = mr_row(job->out, i), *sum = blend->cols ? whole : out;
    memset(sum, 0, width * sizeof *sum);
    for (size_t k = 0; k < blend->count; k++)
      cblas_saxpy(width, (float)blend->weights[k], mr_row(blend->parts[k], row), 1, sum, 1);
    for (size_t j = 0; blend->cols && j < job->out.cols; j++) out[j] = sum[blend->cols[j] - 1];
    if (blend->exponential) mr_exponentiate(out, job->out.cols);
  }
  return MR_OK;
}

mr_status mr_blend_kernels(const mr_blend *blend, mr_matrix out) {
  blend_job job = {blend, out};
  return mr_parallel_for(mr_ceil_div(out.rows, ROWS_A_TASK), blend_rows, &job);
}
