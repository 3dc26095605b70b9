/* Compact embeddings: rows as a few hundred signed bytes whose Euclidean distances stand in for
 * the feature's own. code = round(scale * axes (f(x) - mean)), where f is the square root for
 * histograms (Hellinger's distance is within a factor of sqrt 2 of chi-square's). */
#ifndef MR_LEARN_COMPACT_H
#define MR_LEARN_COMPACT_H

#include "base/matrix.h"

typedef struct {
  bool root;
  mr_matrix mean; /* f32, 1 x dims */
  mr_matrix axes; /* f32 principal axes, one a row; with no rows, every dimension is kept */
  double scale;
} mr_basis;

/* Fills basis->mean, ->axes and ->scale. There are at most sample.rows axes. */
mr_status mr_learn_basis(mr_matrix sample, mr_basis *basis);

/* `codes` is i8, with a column for each axis. */
mr_status mr_embed(mr_basis basis, mr_matrix rows, mr_matrix codes);

#endif
