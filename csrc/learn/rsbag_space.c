#include "learn/rsbag_space.h"

#include <math.h>

#include "base/memory.h"
#include "learn/columns.h"

enum { RUN = 8 }; /* a fixed length, which compilers turn into vector instructions */

/* Normalised values stay below this, so that no squared distance overflows. */
static const float FARTHEST = 1e6F;

static inline float signed_root(float x) { return copysignf(sqrtf(fabsf(x)), x); }

static void read_rooted(bool root, mr_matrix rows, size_t row, float *out) {
  mr_read_floats(rows, row, out);
  if (!root) return;
  size_t k = 0;
  for (; k + RUN <= rows.cols; k += RUN)
    for (size_t step = 0; step < RUN; step++) out[k + step] = signed_root(out[k + step]);
  for (; k < rows.cols; k++) out[k] = signed_root(out[k]);
}

static inline float normalised(float x, float offset, float scale) {
  x = (x - offset) * scale;
  x = x < FARTHEST ? x : FARTHEST;
  return x > -FARTHEST ? x : -FARTHEST;
}

static void normalise(const float *restrict offsets, const float *restrict scales, size_t count,
                      float *restrict x) {
  size_t k = 0;
  for (; k + RUN <= count; k += RUN)
    for (size_t step = 0; step < RUN; step++)
      x[k + step] = normalised(x[k + step], offsets[k + step], scales[k + step]);
  for (; k < count; k++) x[k] = normalised(x[k], offsets[k], scales[k]);
}

void mr_space_read(const mr_space *space, mr_matrix rows, size_t row, float *out) {
  read_rooted(space->root, rows, row, out);
  normalise(space->offsets, space->scales, rows.cols, out);
}

mr_status mr_space_fit(mr_matrix rows, bool root, mr_scaling scaling, float *offsets,
                       float *scales) {
  size_t dims = rows.cols;
  MR_SCOPED float *values = mr_allocate(rows.rows * dims, sizeof *values);
  MR_SCOPED double *summary = mr_allocate(MR_SUMMARY_ROWS * dims, sizeof *summary);
  if (!values || !summary) return mr_out_of_memory();
  for (size_t i = 0; i < rows.rows; i++) read_rooted(root, rows, i, values + i * dims);
  MR_TRY(mr_summarise_columns((mr_matrix){values, rows.rows, dims, MR_F32},
                              (mr_matrix){summary, MR_SUMMARY_ROWS, dims, MR_F64}));
  double *spreads = summary + MR_HIGHEST * dims, mean_distance = 0;
  for (size_t k = 0; k < dims; k++) {
    double deviation = summary[MR_DEVIATION * dims + k];
    double range = summary[MR_HIGHEST * dims + k] - summary[MR_LOWEST * dims + k];
    double choices[] = {
        [MR_SCALE_EVENLY] = 1, [MR_SCALE_BY_DEVIATION] = deviation, [MR_SCALE_BY_RANGE] = range};
    spreads[k] = range > 0 && deviation > 0 ? choices[scaling] : 0;
    if (spreads[k] > 0) mean_distance += 2 * pow(deviation / spreads[k], 2);
  }
  for (size_t k = 0; k < dims; k++) {
    offsets[k] = (float)summary[MR_MEAN * dims + k];
    scales[k] = spreads[k] > 0 ? (float)fmin(1 / (spreads[k] * sqrt(mean_distance)), 1e30) : 0;
  }
  return MR_OK;
}
