#include "learn/compact.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"

/* A byte spans this many deviations of the widest coordinate, unless the sample needs fewer. */
static const double SPAN_IN_DEVIATIONS = 6;

enum { TASK_ROWS = 128 };

static void read_row(mr_basis basis, mr_matrix rows, size_t row, float *restrict out) {
  mr_read_floats(rows, row, out);
  if (basis.root) {
#pragma omp simd
    for (size_t i = 0; i < rows.cols; i++) out[i] = sqrtf(fabsf(out[i]));
  }
}

static void subtract_mean(mr_basis basis, float *restrict values) {
  const float *mean = basis.mean.data;
#pragma omp simd
  for (size_t i = 0; i < basis.mean.cols; i++) values[i] -= mean[i];
}

static void centre(mr_matrix sample, const mr_basis *basis, mr_matrix centred) {
  float *mean = memset(basis->mean.data, 0, mr_matrix_bytes(basis->mean));
  for (size_t row = 0; row < sample.rows; row++) {
    float *values = mr_row(centred, row);
    read_row(*basis, sample, row, values);
#pragma omp simd
    for (size_t i = 0; i < sample.cols; i++) mean[i] += values[i] / (float)sample.rows;
  }
  for (size_t row = 0; row < sample.rows; row++) subtract_mean(*basis, mr_row(centred, row));
}

/* The sample has fewer rows than dimensions, so decompose X X' = U diag(e) U'. The axes are the
 * rows of diag(1 / sqrt e) U' X, and the sample's coordinates are U diag(sqrt e). */
static mr_status find_axes(mr_matrix centred, mr_matrix axes, mr_matrix coordinates) {
  size_t n = centred.rows;
  MR_SCOPED float *vectors = mr_allocate(n * n, sizeof *vectors);
  MR_SCOPED float *values = mr_allocate(n, sizeof *values);
  MR_SCOPED float *mixes = mr_allocate(axes.rows * n, sizeof *mixes);
  if (!vectors || !values || !mixes) return mr_out_of_memory();
  MR_TRY(mr_syrk(centred, (mr_product){0}, (mr_matrix){vectors, n, n, MR_F32}));
  mr_blas_serial();
  if (LAPACKE_ssyevd(LAPACK_COL_MAJOR, 'V', 'L', (int)n, vectors, (int)n, values) != 0)
    return mr_fail(MR_EDATA, "the principal axes of the sample could not be found");
  for (size_t axis = 0; axis < axes.rows; axis++) {
    size_t source = n - 1 - axis; /* eigenvalues ascend */
    float length = values[source] > 1e-5F * values[n - 1] ? sqrtf(values[source]) : 0;
    for (size_t row = 0; row < n; row++) {
      mixes[axis * n + row] = length > 0 ? vectors[source * n + row] / length : 0;
      ((float *)mr_row(coordinates, row))[axis] = vectors[source * n + row] * length;
    }
  }
  return mr_gemm((mr_matrix){mixes, axes.rows, n, MR_F32}, centred, (mr_product){0}, axes);
}

static double byte_scale(mr_matrix coordinates) {
  double farthest = 0, widest = 0;
  for (size_t col = 0; col < coordinates.cols; col++) {
    double squares = 0;
    for (size_t row = 0; row < coordinates.rows; row++) {
      double value = ((const float *)mr_row(coordinates, row))[col];
      squares += value * value;
      if (fabs(value) > farthest) farthest = fabs(value);
    }
    widest = fmax(widest, sqrt(squares / (double)coordinates.rows));
  }
  double span = fmin(farthest, SPAN_IN_DEVIATIONS * widest);
  return span > 0 ? INT8_MAX / span : 1;
}

mr_status mr_learn_basis(mr_matrix sample, mr_basis *basis) {
  MR_SCOPED float *values = mr_allocate(sample.rows, sample.cols * sizeof *values);
  MR_SCOPED float *projected = mr_allocate(sample.rows, basis->axes.rows * sizeof *projected);
  if (!values || !projected) return mr_out_of_memory();
  mr_matrix centred = {values, sample.rows, sample.cols, MR_F32}, coordinates = centred;
  centre(sample, basis, centred);
  if (basis->axes.rows > 0) {
    coordinates = (mr_matrix){projected, sample.rows, basis->axes.rows, MR_F32};
    MR_TRY(find_axes(centred, basis->axes, coordinates));
  }
  basis->scale = byte_scale(coordinates);
  return MR_OK;
}

typedef struct {
  mr_basis basis;
  mr_matrix rows, codes;
} embedding;

static void quantise(const float *restrict values, size_t count, float scale,
                     int8_t *restrict out) {
  const float rounder = 0x1.8p23F; /* adding and removing it rounds to the nearest integer */
#pragma omp simd
  for (size_t i = 0; i < count; i++) {
    float scaled = values[i] * scale;
    scaled = scaled > -INT8_MAX ? scaled : -INT8_MAX;
    scaled = scaled < INT8_MAX ? scaled : INT8_MAX;
    out[i] = (int8_t)(scaled + rounder - rounder);
  }
}

static mr_status embed_rows(void *context, size_t index, size_t worker) {
  (void)worker;
  const embedding *job = context;
  size_t first = index * TASK_ROWS, count = mr_min(TASK_ROWS, job->rows.rows - first);
  size_t dims = job->rows.cols, width = job->codes.cols;
  MR_SCOPED float *centred = mr_allocate(count, dims * sizeof *centred);
  MR_SCOPED float *projected = mr_allocate(count, width * sizeof *projected);
  if (!centred || !projected) return mr_out_of_memory();
  for (size_t row = 0; row < count; row++) {
    read_row(job->basis, job->rows, first + row, centred + row * dims);
    subtract_mean(job->basis, centred + row * dims);
  }
  bool rotated = job->basis.axes.rows > 0;
  if (rotated)
    MR_TRY(mr_gemm((mr_matrix){centred, count, dims, MR_F32}, job->basis.axes,
                   (mr_product){.transpose_b = true},
                   (mr_matrix){projected, count, width, MR_F32}));
  quantise(rotated ? projected : centred, count * width, (float)job->basis.scale,
           mr_row(job->codes, first));
  return MR_OK;
}

mr_status mr_embed(mr_basis basis, mr_matrix rows, mr_matrix codes) {
  embedding job = {basis, rows, codes};
  return mr_parallel_for(mr_ceil_div(rows.rows, TASK_ROWS), embed_rows, &job);
}
