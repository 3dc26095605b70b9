#include "nearest/slope.h"

#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "nearest/scan.h"

enum { TILE_ROWS = 256 };

void mr_slope_plain(const int8_t *codes, size_t rows, size_t dims, const int8_t *slope,
                    int32_t *dots, int32_t *norms) {
  for (size_t row = 0; row < rows; row++, codes += dims) {
    int32_t dot = 0, norm = 0;
#pragma omp simd reduction(+ : dot, norm)
    for (size_t i = 0; i < dims; i++) {
      dot += codes[i] * slope[i];
      norm += codes[i] * codes[i];
    }
    dots[row] = dot;
    norms[row] = norm;
  }
}

typedef struct {
  const int8_t *slope;
  float step, offset, gamma;
  float *out;
  mr_slope_kernel *kernel;
} scan;

static void score_stretch(const void *context, mr_matrix codes, size_t first) {
  const scan job = *(const scan *)context;
  int32_t dots[TILE_ROWS], norms[TILE_ROWS];
  for (size_t row = 0; row < codes.rows; row += TILE_ROWS) {
    size_t count = mr_min(TILE_ROWS, codes.rows - row);
    job.kernel(mr_row(codes, row), count, codes.cols, job.slope, dots, norms);
    float *out = job.out + first + row;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
      /* t is seldom above 1/2, where five terms give exp(t) to 0.02%. */
      float t = job.gamma * (float)norms[i];
      float growth = 1 + t * (1 + t * (1.0F / 2 + t * (1.0F / 6 + t * (1.0F / 24))));
      out[i] = (job.offset + job.step * (float)dots[i]) / growth;
    }
  }
}

mr_status mr_scan_slope(const mr_matrix *blocks, size_t count, mr_matrix slope, double offset,
                        double gamma, float *out) {
  if (slope.type != MR_F32 || slope.rows != 1)
    return mr_fail(MR_EARGUMENT, "the slope must be one row of floats");
  MR_SCOPED int8_t *rounded = mr_allocate(slope.cols, sizeof *rounded);
  if (!rounded) return mr_out_of_memory();
  const float *exact = slope.data;
  double steepest = 0;
  for (size_t i = 0; i < slope.cols; i++) steepest = fmax(steepest, fabsf(exact[i]));
  double step = steepest > 0 ? steepest / INT8_MAX : 1;
  for (size_t i = 0; i < slope.cols; i++) rounded[i] = (int8_t)lrint(exact[i] / step);
  scan job = {rounded, (float)step, (float)offset, (float)gamma, NULL, NULL};
  job.out = out;
  job.kernel = MR_PICK_AVX2(mr_slope_avx2, mr_slope_plain);
  return mr_for_stretches(blocks, count, slope.cols, score_stretch, &job);
}
