/* A normalisation of one feature, in which RS-Bag's base models measure distance. */
#ifndef MR_LEARN_RSBAG_SPACE_H
#define MR_LEARN_RSBAG_SPACE_H

#include "base/matrix.h"

/* x becomes (x - offset) scale, after a signed square root if `root`. */
typedef struct {
  bool root;
  const float *offsets, *scales;
} mr_space;

typedef enum { MR_SCALE_EVENLY, MR_SCALE_BY_DEVIATION, MR_SCALE_BY_RANGE } mr_scaling;

/* Centres the rows (of any type), and scales them so that the mean squared distance between two is
 * 1: one grid of kernel widths then suits every feature. Constant columns get the scale 0. */
mr_status mr_space_fit(mr_matrix rows, bool root, mr_scaling scaling, float *offsets,
                       float *scales);

void mr_space_read(const mr_space *space, mr_matrix rows, size_t row, float *out);

#endif
