/* The cuts of all layouts together divide a picture into tiles. A descriptor sums what it needs
 * once for each tile, and every region of every layout is a sum of tiles. */
#ifndef MR_DESCRIBE_TILES_H
#define MR_DESCRIBE_TILES_H

#include "describe/global/layouts.h"
#include "describe/global/picture.h"

enum { MR_MOST_TILES_ACROSS = 10 };

typedef struct {
  size_t width, height; /* of the picture */
  size_t across, cuts[MR_MOST_TILES_ACROSS + 1];
  size_t depth; /* sums for each tile */
  double *sums;
} mr_tiles;

mr_status mr_new_tiles(mr_image image, size_t grid, size_t depth, mr_tiles *out);
void mr_free_tiles(mr_tiles *tiles);

/* Writes tiles->depth sums. */
void mr_sum_region(const mr_tiles *tiles, mr_region region, double *out);

/* In both functions below, pixel (x, y) of an octave counts for the tile that holds pixel
 * (x, y) * 2^octave of the picture, and the sums start at `offset` within each tile's. */

/* Writes the bin and the weight of each pixel of row y. Weights start as 1. Both rows have room
 * for whole blocks of MR_BYTE_BLOCK. */
typedef void mr_row_binner(const void *context, size_t y, uint8_t *bins, uint16_t *weights);

mr_status mr_add_histograms(mr_tiles *tiles, size_t octave, size_t offset, size_t bin_count,
                            mr_row_binner *binner, const void *context);

/* The number of values, and the sums of their first three powers. */
enum { MR_MOMENT_SUMS = 4 };
mr_status mr_add_moments(mr_tiles *tiles, size_t octave, size_t offset, mr_plane values);

/* The mean and the second and third central moments, or zeros where there were no values. */
typedef struct {
  double mean, variance, third;
} mr_moments;
mr_moments mr_moments_from(const double sums[MR_MOMENT_SUMS]);

#endif
