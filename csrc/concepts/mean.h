/* The weighted mean of detectors, some of which have no opinion on some shots. */
#ifndef MR_CONCEPTS_MEAN_H
#define MR_CONCEPTS_MEAN_H

#include "base/matrix.h"

/* Element by element, over the parts that are not NaN. `weights` is f64, parts x columns; the
 * others are f32 of one shape. Where only parts of weight 0 are present, they count equally. */
void mr_weighted_mean(const mr_matrix *parts, mr_matrix weights, mr_matrix out);

#endif
