/* Rounds exactly as the plain passes do, so both take the same path to the same model. */
#include <immintrin.h>
#include <math.h>

#include "learn/smo.h"

/* The best value seen in each lane, and the start of the block that held it. */
typedef struct {
  __m256d value, block;
} leaders;

static inline void challenge(leaders *best, __m256d value, __m256d block) {
  __m256d wins = _mm256_cmp_pd(value, best->value, _CMP_GT_OQ);
  best->value = _mm256_max_pd(value, best->value);
  best->block = _mm256_max_pd(_mm256_and_pd(wins, block), best->block);
}

static inline __m256d largest_lane(__m256d lanes) {
  lanes = _mm256_max_pd(lanes, _mm256_permute2f128_pd(lanes, lanes, 1));
  return _mm256_max_pd(lanes, _mm256_permute_pd(lanes, 5));
}

static inline size_t winner(const leaders halves[2], double *value) {
  __m256d top = largest_lane(_mm256_max_pd(halves[0].value, halves[1].value));
  __m256d negated = _mm256_set1_pd(-INFINITY), lanes = _mm256_setr_pd(0, -1, -2, -3);
  for (int half = 0; half < 2; half++) {
    __m256d index = _mm256_sub_pd(lanes, halves[half].block);
    __m256d is_top = _mm256_cmp_pd(halves[half].value, top, _CMP_EQ_OQ);
    negated = _mm256_blendv_pd(negated, _mm256_max_pd(negated, index), is_top);
    lanes = _mm256_sub_pd(lanes, _mm256_set1_pd(4));
  }
  *value = _mm256_cvtsd_f64(top);
  return (size_t)-_mm256_cvtsd_f64(largest_lane(negated));
}

static inline __m256d load_floats(const float *at) { return _mm256_cvtps_pd(_mm_load_ps(at)); }

size_t mr_smo_update_avx2(mr_smo *smo, const float *up, const float *down, double step,
                          double *violation) {
  double *residuals = smo->residuals;
  const double *rise_mask = smo->rise_mask, *fall_mask = smo->fall_mask;
  __m256d steps = _mm256_set1_pd(step), block = _mm256_setzero_pd();
  __m256d lowest[2] = {_mm256_set1_pd(INFINITY), _mm256_set1_pd(INFINITY)};
  leaders best[2] = {{_mm256_set1_pd(-INFINITY), block}, {_mm256_set1_pd(-INFINITY), block}};
  for (size_t first = 0, stride = smo->stride; first < stride; first += MR_SMO_LANES) {
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
      size_t k = first + 4 * half;
      __m256d change = steps * (load_floats(up + k) - load_floats(down + k));
      __m256d residual = _mm256_load_pd(residuals + k) - change;
      _mm256_store_pd(residuals + k, residual);
      challenge(&best[half], residual - _mm256_load_pd(rise_mask + k), block);
      lowest[half] = _mm256_min_pd(residual + _mm256_load_pd(fall_mask + k), lowest[half]);
    }
    block += _mm256_set1_pd(MR_SMO_LANES);
  }
  size_t index = winner(best, violation);
  *violation += _mm256_cvtsd_f64(largest_lane(-_mm256_min_pd(lowest[0], lowest[1])));
  return index;
}

size_t mr_smo_partner_avx2(const mr_smo *smo, size_t i) {
  const float *row = smo->kernel + i * smo->stride;
  __m256d zero = _mm256_setzero_pd(), block = zero;
  __m256d residual = _mm256_set1_pd(smo->residuals[i]), own = _mm256_set1_pd(smo->diagonal[i]);
  leaders best[2] = {{zero, zero}, {zero, zero}};
  for (size_t first = 0; first < smo->stride; first += MR_SMO_LANES) {
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
      size_t k = first + 4 * half;
      __m256d other = _mm256_load_pd(smo->residuals + k) + _mm256_load_pd(smo->fall_mask + k);
      __m256d lead = _mm256_max_pd(residual - other, zero), cross = load_floats(row + k);
      __m256d bend = own + _mm256_load_pd(smo->diagonal + k) - (cross + cross);
      bend = _mm256_max_pd(bend, _mm256_set1_pd(MR_SMO_LEAST_CURVATURE));
      challenge(&best[half], lead * lead / bend, block);
    }
    block += _mm256_set1_pd(MR_SMO_LANES);
  }
  double gain;
  return winner(best, &gain);
}
