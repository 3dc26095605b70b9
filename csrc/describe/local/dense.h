/* SIFT, its colour variants and SURF on a regular grid, upright and with a flat window. */
#ifndef MR_DESCRIBE_DENSE_H
#define MR_DESCRIBE_DENSE_H

#include "base/matrix.h"
#include "describe/local/family.h"
#include "describe/local/point.h"

enum { MR_MOST_SCALES = 8, MR_LARGEST_CELL = 64 };

typedef struct {
  size_t step;
  size_t cells[MR_MOST_SCALES], scale_count; /* cell sizes in pixels */
  float smoothing;                           /* deviation of the blur before SIFT, in cells */
} mr_dense_grid;

size_t mr_dense_count(const mr_dense_grid *grid, size_t width, size_t height);

/* Fills mr_dense_count descriptors and points: scale after scale, row after row. A patch whose mean
 * gradient is not above `contrast` grey levels a pixel is flat. */
mr_status mr_describe_dense(mr_channels *channels, const mr_local_descriptor *descriptor,
                            const mr_dense_grid *grid, float contrast, mr_matrix descriptors,
                            mr_point *points);

#endif
