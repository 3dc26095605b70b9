#include <immintrin.h>

#include "concepts/project.h"

enum { LANES = 64 };

void mr_tile_products_vnni(const uint8_t *const rows[MR_TILE_ROWS],
                           const int8_t *const weights[MR_TILE_WEIGHTS], size_t dims,
                           int32_t sums[MR_TILE_ROWS][MR_TILE_WEIGHTS]) {
  __m512i lanes[MR_TILE_ROWS][MR_TILE_WEIGHTS] = {0};
  size_t whole = dims - dims % LANES;
  for (size_t d = 0; d < whole; d += LANES) {
#pragma GCC unroll 8
    for (size_t w = 0; w < MR_TILE_WEIGHTS; w++) {
      __m512i weight = _mm512_loadu_si512(weights[w] + d);
#pragma GCC unroll 8
      for (size_t r = 0; r < MR_TILE_ROWS; r++)
        lanes[r][w] = _mm512_dpbusd_epi32(lanes[r][w], _mm512_loadu_si512(rows[r] + d), weight);
    }
  }
#pragma GCC unroll 8
  for (size_t r = 0; r < MR_TILE_ROWS; r++)
#pragma GCC unroll 8
    for (size_t w = 0; w < MR_TILE_WEIGHTS; w++) {
      sums[r][w] = _mm512_reduce_add_epi32(lanes[r][w]);
      for (size_t d = whole; d < dims; d++) sums[r][w] += rows[r][d] * weights[w][d];
    }
}
