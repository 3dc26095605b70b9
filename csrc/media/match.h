/* Block matching on a small grid: the difference between two frames that motion leaves. */
#ifndef MR_MEDIA_MATCH_H
#define MR_MEDIA_MATCH_H

#include <stdint.h>

enum {
  MR_GRID_WIDTH = 64,
  MR_GRID_HEIGHT = 48,
  MR_GRID_CELLS = MR_GRID_WIDTH * MR_GRID_HEIGHT,
  MR_BLOCK_SIDE = 8,
  MR_REACH_ACROSS = 7,
  MR_REACH_DOWN = 4,
};

/* A grid with a margin as wide as the search. */
typedef struct {
  uint8_t rows[MR_GRID_HEIGHT + 2 * MR_REACH_DOWN][MR_GRID_WIDTH + 2 * MR_REACH_ACROSS];
} mr_padded_grid;

/* Sums, over the blocks of `a`, the least sum of absolute differences from a block of `b` within
 * reach. */
unsigned mr_match_blocks(const mr_padded_grid *a, const mr_padded_grid *b);
unsigned mr_match_blocks_avx2(const mr_padded_grid *a, const mr_padded_grid *b);

#endif
