#include <immintrin.h>

#include "learn/kernel.h"

static inline __m256i first_lanes(size_t count) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(count < 8 ? (int)count : 8),
                            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

/* exp(x) = 2^n exp(r) with |r| <= ln(2) / 2, where Taylor's series to r^6 is right to 2e-7. */
static inline __m256 exponential(__m256 x) {
  x = _mm256_min_ps(_mm256_set1_ps(88), _mm256_max_ps(_mm256_set1_ps(-87), x));
  __m256i n = _mm256_cvtps_epi32(_mm256_mul_ps(x, _mm256_set1_ps(1.44269504F)));
  __m256 r = _mm256_fnmadd_ps(_mm256_cvtepi32_ps(n), _mm256_set1_ps(0.693147181F), x);
  __m256 series = _mm256_fmadd_ps(_mm256_set1_ps(1.0F / 720), r, _mm256_set1_ps(1.0F / 120));
  series = _mm256_fmadd_ps(series, r, _mm256_set1_ps(1.0F / 24));
  series = _mm256_fmadd_ps(series, r, _mm256_set1_ps(1.0F / 6));
  series = _mm256_fmadd_ps(series, r, _mm256_set1_ps(0.5F));
  series = _mm256_fmadd_ps(series, r, _mm256_set1_ps(1));
  series = _mm256_fmadd_ps(series, r, _mm256_set1_ps(1));
  __m256i power = _mm256_slli_epi32(_mm256_add_epi32(n, _mm256_set1_epi32(127)), 23);
  return _mm256_mul_ps(series, _mm256_castsi256_ps(power));
}

void mr_exponentiate_avx2(float *values, size_t count) {
  size_t i = 0;
  for (; i + 8 <= count; i += 8)
    _mm256_storeu_ps(values + i, exponential(_mm256_loadu_ps(values + i)));
  __m256i rest = first_lanes(count - i);
  _mm256_maskstore_ps(values + i, rest, exponential(_mm256_maskload_ps(values + i, rest)));
}

static inline float total(__m256 lanes) {
  __m128 half = _mm_add_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
  half = _mm_hadd_ps(half, half);
  return _mm_cvtss_f32(_mm_hadd_ps(half, half));
}

void mr_intersect_avx2(const float *const a[MR_INTERSECTION_ROWS], const float *b, size_t dims,
                       float *sums) {
  __m256 lanes[MR_INTERSECTION_ROWS] = {0};
  size_t k = 0;
  for (; k + 8 <= dims; k += 8) {
    __m256 other = _mm256_loadu_ps(b + k);
#pragma GCC unroll 4
    for (size_t i = 0; i < MR_INTERSECTION_ROWS; i++)
      lanes[i] = _mm256_add_ps(lanes[i], _mm256_min_ps(_mm256_loadu_ps(a[i] + k), other));
  }
  __m256i rest = first_lanes(dims - k);
  __m256 other = _mm256_maskload_ps(b + k, rest);
#pragma GCC unroll 4
  for (size_t i = 0; i < MR_INTERSECTION_ROWS; i++)
    sums[i] =
        total(_mm256_add_ps(lanes[i], _mm256_min_ps(_mm256_maskload_ps(a[i] + k, rest), other)));
}
