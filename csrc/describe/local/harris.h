/* Harris-Laplace (Mikolajczyk and Schmid, 2004): corners at every level of a scale space, each
 * given the nearest scale at which its Laplacian peaks. */
#ifndef MR_DESCRIBE_HARRIS_H
#define MR_DESCRIBE_HARRIS_H

#include <stdbool.h>

#include "describe/local/point.h"
#include "describe/local/scale_space.h"

typedef struct {
  size_t limit;
  float threshold; /* on the fourth root of the corner measure, which is in grey levels */
  bool oriented;   /* whether to find each point's dominant gradient; otherwise angles are 0 */
} mr_harris_options;

/* Writes up to `limit` points, strongest first. `space` is that of MR_INTENSITY. */
mr_status mr_harris_laplace(mr_scale_space *space, mr_harris_options options, mr_point *points,
                            size_t *count);

#endif
