#include <immintrin.h>

#include "concepts/project.h"

enum { LANES = 32 };

static int32_t sum_lanes(__m256i lanes) {
  __m128i half = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
  half = _mm_hadd_epi32(half, half);
  return _mm_cvtsi128_si32(_mm_hadd_epi32(half, half));
}

void mr_tile_products_avx2(const uint8_t *const rows[MR_TILE_ROWS],
                           const int8_t *const weights[MR_TILE_WEIGHTS], size_t dims,
                           int32_t sums[MR_TILE_ROWS][MR_TILE_WEIGHTS]) {
  __m256i lanes[MR_TILE_ROWS][MR_TILE_WEIGHTS] = {0}, ones = _mm256_set1_epi16(1);
  size_t whole = dims - dims % LANES;
  for (size_t d = 0; d < whole; d += LANES) {
#pragma GCC unroll 8
    for (size_t w = 0; w < MR_TILE_WEIGHTS; w++) {
      __m256i weight = _mm256_loadu_si256((const __m256i *)(weights[w] + d));
#pragma GCC unroll 8
      for (size_t r = 0; r < MR_TILE_ROWS; r++) {
        __m256i pairs =
            _mm256_maddubs_epi16(_mm256_loadu_si256((const __m256i *)(rows[r] + d)), weight);
        lanes[r][w] = _mm256_add_epi32(lanes[r][w], _mm256_madd_epi16(pairs, ones));
      }
    }
  }
#pragma GCC unroll 8
  for (size_t r = 0; r < MR_TILE_ROWS; r++)
#pragma GCC unroll 8
    for (size_t w = 0; w < MR_TILE_WEIGHTS; w++) {
      sums[r][w] = sum_lanes(lanes[r][w]);
      for (size_t d = whole; d < dims; d++) sums[r][w] += rows[r][d] * weights[w][d];
    }
}
