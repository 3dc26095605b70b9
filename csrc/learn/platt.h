/* Platt's calibration: P(positive | f) = 1 / (1 + exp(a f + b)). */
#ifndef MR_LEARN_PLATT_H
#define MR_LEARN_PLATT_H

#include "base/matrix.h"

typedef struct {
  double a, b;
} mr_sigmoid;

/* Fits held-out decision values by Newton's method. Element i of both arrays is at i * stride;
 * examples labelled 0 or scored NaN are left out. `a` is always negative, so the ranking is kept:
 * where the fit would reverse it, or a class has no score, a = -1 and b comes from the prior. */
mr_sigmoid mr_fit_platt(const float *scores, const int8_t *labels, size_t count, size_t stride);

#endif
