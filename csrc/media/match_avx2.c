/* One vpsadbw is a row of four blocks side by side, which stay in registers during the search. */
#include <immintrin.h>

#include "media/match.h"

static __m256i load(const void *at) { return _mm256_loadu_si256(at); }

static __m256i match_four(const mr_padded_grid *a, const mr_padded_grid *b, int top, int left) {
  __m256i blocks[MR_BLOCK_SIDE], least = _mm256_set1_epi64x(INT32_MAX);
#pragma GCC unroll 8
  for (int y = 0; y < MR_BLOCK_SIDE; y++)
    blocks[y] = load(&a->rows[top + MR_REACH_DOWN + y][left + MR_REACH_ACROSS]);
  for (int down = top; down <= top + 2 * MR_REACH_DOWN; down++)
    for (int across = left; across <= left + 2 * MR_REACH_ACROSS; across++) {
      __m256i sums = _mm256_setzero_si256();
#pragma GCC unroll 8
      for (int y = 0; y < MR_BLOCK_SIDE; y++)
        sums = _mm256_add_epi32(sums, _mm256_sad_epu8(blocks[y], load(&b->rows[down + y][across])));
      least = _mm256_min_epi32(least, sums);
    }
  return least;
}

unsigned mr_match_blocks_avx2(const mr_padded_grid *a, const mr_padded_grid *b) {
  __m256i totals = _mm256_setzero_si256();
  for (int top = 0; top < MR_GRID_HEIGHT; top += MR_BLOCK_SIDE)
    for (int left = 0; left < MR_GRID_WIDTH; left += 4 * MR_BLOCK_SIDE)
      totals = _mm256_add_epi64(totals, match_four(a, b, top, left));
  uint64_t lanes[4];
  _mm256_storeu_si256((__m256i *)lanes, totals);
  return (unsigned)(lanes[0] + lanes[1] + lanes[2] + lanes[3]);
}
