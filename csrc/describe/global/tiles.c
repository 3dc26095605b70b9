#include "describe/global/tiles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "describe/global/loops.h"

mr_status mr_new_tiles(mr_image image, size_t grid, size_t depth, mr_tiles *out) {
  *out = (mr_tiles){.width = image.width, .height = image.height, .depth = depth};
  for (size_t cut = 1; cut <= MR_WHOLE; cut++)
    if (cut * 3 % MR_WHOLE == 0 || cut * 4 % MR_WHOLE == 0 || cut * grid % MR_WHOLE == 0)
      out->cuts[++out->across] = cut;
  out->sums = mr_allocate_zeroed(out->across * out->across * depth, sizeof(double));
  return out->sums ? MR_OK : mr_out_of_memory();
}

void mr_free_tiles(mr_tiles *tiles) { free(tiles->sums); }

static double *sums_of(const mr_tiles *tiles, size_t column, size_t row) {
  return tiles->sums + (row * tiles->across + column) * tiles->depth;
}

void mr_sum_region(const mr_tiles *tiles, mr_region region, double *out) {
  memset(out, 0, tiles->depth * sizeof *out);
  for (size_t row = 0; tiles->cuts[row] < region.bottom; row++)
    for (size_t column = 0; tiles->cuts[column] < region.right; column++) {
      if (tiles->cuts[row] < region.top || tiles->cuts[column] < region.left) continue;
      for (size_t i = 0; i < tiles->depth; i++) out[i] += sums_of(tiles, column, row)[i];
    }
}

/* The cuts in pixels of an octave. */
typedef struct {
  size_t x[MR_MOST_TILES_ACROSS + 1], y[MR_MOST_TILES_ACROSS + 1];
} pixel_cuts;

static pixel_cuts cuts_in(const mr_tiles *tiles, size_t octave) {
  pixel_cuts cuts = {0};
  for (size_t i = 0; i <= tiles->across; i++) {
    cuts.x[i] = mr_ceil_div(mr_pixel_at(tiles->cuts[i], tiles->width), (size_t)1 << octave);
    cuts.y[i] = mr_ceil_div(mr_pixel_at(tiles->cuts[i], tiles->height), (size_t)1 << octave);
  }
  return cuts;
}

/* Neighbouring pixels often share a bin; counting them in turn into four banks avoids the wait. */
enum { BANKS = 4 };

static void count_span(const uint8_t *bins, const uint16_t *weights, size_t count,
                       uint64_t *banks) {
  size_t x = 0;
  for (; x + BANKS <= count; x += BANKS)
    for (size_t bank = 0; bank < BANKS; bank++)
      banks[(size_t)bins[x + bank] * BANKS + bank] += weights[x + bank];
  for (; x < count; x++) banks[(size_t)bins[x] * BANKS] += weights[x];
}

mr_status mr_add_histograms(mr_tiles *tiles, size_t octave, size_t offset, size_t bin_count,
                            mr_row_binner *binner, const void *context) {
  pixel_cuts cuts = cuts_in(tiles, octave);
  size_t room = mr_round_up(cuts.x[tiles->across], MR_BYTE_BLOCK), tile_size = bin_count * BANKS;
  MR_SCOPED uint8_t *bins = mr_allocate(room, sizeof *bins);
  MR_SCOPED uint16_t *weights = mr_allocate(room, sizeof *weights);
  MR_SCOPED uint64_t *banks = mr_allocate(tiles->across * tile_size, sizeof *banks);
  if (!bins || !weights || !banks) return mr_out_of_memory();
  for (size_t x = 0; x < room; x++) weights[x] = 1;
  for (size_t row = 0; row < tiles->across; row++) {
    MR_TRY(mr_check_interrupt());
    memset(banks, 0, tiles->across * tile_size * sizeof *banks);
    for (size_t y = cuts.y[row]; y < cuts.y[row + 1]; y++) {
      binner(context, y, bins, weights);
      for (size_t column = 0; column < tiles->across; column++)
        count_span(bins + cuts.x[column], weights + cuts.x[column],
                   cuts.x[column + 1] - cuts.x[column], banks + column * tile_size);
    }
    const uint64_t *bank = banks;
    for (size_t column = 0; column < tiles->across; column++)
      for (size_t bin = 0; bin < bin_count; bin++, bank += BANKS)
        sums_of(tiles, column, row)[offset + bin] =
            (double)(int64_t)(bank[0] + bank[1] + bank[2] + bank[3]);
  }
  return MR_OK;
}

mr_status mr_add_moments(mr_tiles *tiles, size_t octave, size_t offset, mr_plane values) {
  pixel_cuts cuts = cuts_in(tiles, octave);
  MR_TRY(mr_check_interrupt());
  MR_SCOPED double *powers = mr_allocate(3 * values.width, sizeof *powers);
  if (!powers) return mr_out_of_memory();
  for (size_t row = 0; row < tiles->across; row++) {
    memset(powers, 0, 3 * values.width * sizeof *powers);
    for (size_t y = cuts.y[row]; y < cuts.y[row + 1]; y++)
      mr_pick_global_loops()->add_powers(mr_plane_row(values, y), values.width, powers);
    for (size_t column = 0; column < tiles->across; column++) {
      size_t left = cuts.x[column], right = cuts.x[column + 1];
      double sums[MR_MOMENT_SUMS] = {(double)((right - left) * (cuts.y[row + 1] - cuts.y[row]))};
      for (size_t x = left; x < right; x++)
        for (size_t power = 0; power < 3; power++)
          sums[power + 1] += powers[power * values.width + x];
      memcpy(sums_of(tiles, column, row) + offset, sums, sizeof sums);
    }
  }
  return MR_OK;
}

mr_moments mr_moments_from(const double sums[MR_MOMENT_SUMS]) {
  if (sums[0] == 0) return (mr_moments){0, 0, 0};
  double mean = sums[1] / sums[0], square = sums[2] / sums[0], cube = sums[3] / sums[0];
  return (mr_moments){mean, fmax(square - mean * mean, 0),
                      cube - 3 * mean * square + 2 * mean * mean * mean};
}
