#include <immintrin.h>

#include "codebook/compare.h"

/* 2^power within a relative 4e-6, for powers from -100 to 0. Adding 1.5 * 2^23 rounds the power
 * and leaves it in the low bits, from where it is shifted into the exponent. */
static inline __m256 exp2_of_product(__m256 a, __m256 b) {
  const __m256 rounder = _mm256_set1_ps(0x1.8p23F);
  __m256 rounded = _mm256_fmadd_ps(a, b, rounder);
  __m256 f = _mm256_fmadd_ps(a, b, _mm256_sub_ps(rounder, rounded));
  __m256 p = _mm256_fmadd_ps(f, _mm256_set1_ps(9.5700967e-3F), _mm256_set1_ps(5.5917860e-2F));
  p = _mm256_fmadd_ps(p, f, _mm256_set1_ps(0.24024745F));
  p = _mm256_fmadd_ps(p, f, _mm256_set1_ps(0.69312181F));
  p = _mm256_fmadd_ps(p, f, _mm256_set1_ps(0.99999926F));
  __m256i exponent = _mm256_slli_epi32(_mm256_castps_si256(rounded), 23);
  return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(p), exponent));
}

void mr_weigh_avx2(const mr_neighbours *near, mr_softness softness, float *scratch, float *sums) {
  const __m256 rate = _mm256_set1_ps(softness.rate);
  const __m256i nearest = _mm256_set1_epi32(near->nearest);
  const __m256i beyond = _mm256_set1_epi32(mr_first_key_beyond(softness, near->nearest));
  const uint32_t *panels = near->panels;
  const int32_t *all_keys = near->keys;
  size_t count = near->count, step = near->step;
  __m256 totals[2] = {_mm256_setzero_ps(), _mm256_setzero_ps()};
  for (size_t i = 0; i < count; i++)
    for (size_t half = 0; half < 2; half++) {
      __m256i keys = _mm256_load_si256((const __m256i *)(all_keys + panels[i] * step) + half);
      __m256i excess = _mm256_sub_epi32(_mm256_srli_epi32(keys, __builtin_ctz(MR_PANEL)), nearest);
      __m256 weights = _mm256_and_ps(exp2_of_product(_mm256_cvtepi32_ps(excess), rate),
                                     _mm256_castsi256_ps(_mm256_cmpgt_epi32(beyond, keys)));
      _mm256_store_ps(scratch + i * MR_PANEL + half * 8, weights);
      totals[half] = _mm256_add_ps(totals[half], weights);
    }
  __m256 total = _mm256_add_ps(totals[0], totals[1]);
  total = _mm256_add_ps(total, _mm256_permute2f128_ps(total, total, 1));
  total = _mm256_hadd_ps(total, total);
  __m256 share = _mm256_div_ps(_mm256_set1_ps(1), _mm256_hadd_ps(total, total));
  for (size_t i = 0; i < count; i++)
    for (size_t half = 0; half < 2; half++) {
      float *sum = sums + panels[i] * MR_PANEL + half * 8;
      __m256 weights = _mm256_load_ps(scratch + i * MR_PANEL + half * 8);
      _mm256_store_ps(sum, _mm256_fmadd_ps(weights, share, _mm256_load_ps(sum)));
    }
}
