/* The cells that dense descriptors share (Uijlings, Smeulders and Scha, 2009). A cell is the sum
 * of pixel responses under a triangular window that reaches the centres of its neighbours. */
#ifndef MR_DESCRIBE_CELLS_H
#define MR_DESCRIBE_CELLS_H

#include "describe/plane.h"

/* The cell in column i and row j is centred on pixel (i * spacing, j * spacing). */
typedef struct {
  mr_plane sums; /* `lanes` values for each cell */
  size_t lanes, spacing;
} mr_cells;

enum { MR_SURF_LANES = 4 };

/* Eight orientations of the gradient, after a Gaussian blur of `sigma`. `size`, the distance to
 * a neighbouring cell of one descriptor, is a multiple of `spacing`. The caller frees out->sums,
 * also after a failure. */
mr_status mr_sift_cells(mr_plane plane, float sigma, size_t size, size_t spacing, mr_cells *out);

/* dx, dy, |dx| and |dy| of Haar wavelets a third as wide as a cell. */
mr_status mr_surf_cells(mr_plane plane, size_t size, size_t spacing, mr_cells *out);

#endif
