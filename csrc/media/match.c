#include "media/match.h"

#include <limits.h>
#include <stdlib.h>

#include "base/cpu.h"

static unsigned match_block(const mr_padded_grid *a, const mr_padded_grid *b, int top, int left) {
  unsigned least = UINT_MAX;
  uint8_t block[MR_BLOCK_SIDE][MR_BLOCK_SIDE];
  for (int y = 0; y < MR_BLOCK_SIDE; y++)
    for (int x = 0; x < MR_BLOCK_SIDE; x++)
      block[y][x] = a->rows[top + MR_REACH_DOWN + y][left + MR_REACH_ACROSS + x];
  for (int down = top; down <= top + 2 * MR_REACH_DOWN; down++)
    for (int across = left; across <= left + 2 * MR_REACH_ACROSS; across++) {
      unsigned sum = 0;
      for (int y = 0; y < MR_BLOCK_SIDE; y++) {
        const uint8_t *row = &b->rows[down + y][across];
        for (int x = 0; x < MR_BLOCK_SIDE; x++) sum += abs(block[y][x] - row[x]);
      }
      if (sum < least) least = sum;
    }
  return least;
}

static unsigned match_blocks_plain(const mr_padded_grid *a, const mr_padded_grid *b) {
  unsigned total = 0;
  for (int top = 0; top < MR_GRID_HEIGHT; top += MR_BLOCK_SIDE)
    for (int left = 0; left < MR_GRID_WIDTH; left += MR_BLOCK_SIDE)
      total += match_block(a, b, top, left);
  return total;
}

unsigned mr_match_blocks(const mr_padded_grid *a, const mr_padded_grid *b) {
  return MR_PICK_AVX2(mr_match_blocks_avx2, match_blocks_plain)(a, b);
}
