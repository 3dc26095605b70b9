/* Lowe's SIFT (2004) at given points: a Gaussian window at the point's scale and angle, trilinear
 * binning and clipping at 0.2, then the square root as for dense SIFT. */
#ifndef MR_DESCRIBE_KEYPOINT_SIFT_H
#define MR_DESCRIBE_KEYPOINT_SIFT_H

#include "base/matrix.h"
#include "describe/local/family.h"
#include "describe/local/point.h"
#include "describe/local/scale_space.h"

/* Sets each angle to the dominant direction of the gradient around the point. */
mr_status mr_orient_points(mr_scale_space *space, mr_point *points, size_t count);

/* MR_EARGUMENT unless every point lies in the picture and has a usable scale and angle. */
mr_status mr_check_points(const mr_point *points, size_t count);

/* Fills a row for each point. `intensity` is the scale space of that channel. */
mr_status mr_describe_points(mr_channels *channels, mr_scale_space *intensity,
                             const mr_local_descriptor *descriptor, float contrast,
                             const mr_point *points, mr_matrix descriptors);

#endif
