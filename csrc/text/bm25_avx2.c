#include <immintrin.h>

#include "text/bm25_kernels.h"

/* All bits set in the first min(n, 8) lanes. */
static __m256i first_lanes(size_t n) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32((int)n), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

void mr_spread_avx2(float *tf, const float *decay, float count, size_t n) {
  for (size_t i = 0; i < n; i += 8) {
    __m256 share = _mm256_mul_ps(_mm256_set1_ps(count), _mm256_loadu_ps(decay + i));
    share = _mm256_and_ps(share, _mm256_castsi256_ps(first_lanes(n - i)));
    _mm256_storeu_ps(tf + i, _mm256_add_ps(_mm256_loadu_ps(tf + i), share));
  }
}

void mr_saturate_avx2(float *scores, float *tf, const float *lengths, mr_saturation term,
                      size_t n) {
  for (size_t i = 0; i < n; i += 8) {
    __m256i lanes = first_lanes(n - i);
    __m256 mask = _mm256_castsi256_ps(lanes), counts = _mm256_loadu_ps(tf + i);
    __m256 damping = _mm256_add_ps(
        _mm256_set1_ps(term.base),
        _mm256_mul_ps(_mm256_set1_ps(term.slope), _mm256_maskload_ps(lengths + i, lanes)));
    __m256 share = _mm256_div_ps(_mm256_mul_ps(_mm256_set1_ps(term.weight), counts),
                                 _mm256_add_ps(counts, damping));
    _mm256_storeu_ps(scores + i,
                     _mm256_add_ps(_mm256_loadu_ps(scores + i), _mm256_and_ps(share, mask)));
    _mm256_storeu_ps(tf + i, _mm256_andnot_ps(mask, counts));
  }
}
