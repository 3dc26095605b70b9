/* The first stage of scoring codes with an RBF machine, at the cost of reading them once.
 *
 *   sum_i a_i exp(-g |x - s_i|^2) = exp(-g |x|^2) sum_i b_i exp(2 g s_i.x),  b_i = a_i exp(-g
 * |s_i|^2)
 *
 * Codes are centred, so 2 g s_i.x is small for all but near copies, and to first order the sum is
 * offset + slope.x, with offset = sum_i b_i and slope = 2 g sum_i b_i s_i. */
#ifndef MR_NEAREST_SLOPE_H
#define MR_NEAREST_SLOPE_H

#include "base/matrix.h"

/* dots[i] = codes[i].slope and norms[i] = |codes[i]|^2. No byte may be -128. */
typedef void mr_slope_kernel(const int8_t *codes, size_t rows, size_t dims, const int8_t *slope,
                             int32_t *dots, int32_t *norms);
mr_slope_kernel mr_slope_plain, mr_slope_avx2;

/* Estimates exp(-gamma |x|^2) (offset + slope.x) for every row x of the blocks, taken as one
 * matrix. `slope` is one f32 row, which is rounded to bytes. */
mr_status mr_scan_slope(const mr_matrix *blocks, size_t count, mr_matrix slope, double offset,
                        double gamma, float *out);

#endif
