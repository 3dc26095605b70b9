/* One channel of an image as floats, and linear filters on it. Borders repeat the edge pixel. */
#ifndef MR_DESCRIBE_PLANE_H
#define MR_DESCRIBE_PLANE_H

#include <stddef.h>

#include "base/status.h"

typedef struct {
  float *data;
  size_t width, height;
} mr_plane;

mr_status mr_new_plane(size_t width, size_t height, mr_plane *out);
void mr_free_plane(mr_plane *plane);
#define MR_SCOPED_PLANE __attribute__((cleanup(mr_free_plane))) mr_plane

static inline size_t mr_clamp_index(ptrdiff_t index, size_t count) {
  return index < 0 ? 0 : (size_t)index < count ? (size_t)index : count - 1;
}

static inline float *mr_plane_row(mr_plane plane, ptrdiff_t y) {
  return plane.data + mr_clamp_index(y, plane.height) * plane.width;
}

enum { MR_MAX_FILTER_RADIUS = 48 };

/* out[x] = sum of taps[k] * in[x + k - radius]. */
typedef struct {
  size_t radius;
  float taps[2 * MR_MAX_FILTER_RADIUS + 1];
} mr_filter;

/* Cut at three deviations; sums to 1. */
mr_filter mr_gaussian(float sigma);

/* Filters down the columns, then along the rows. `to` has the size of `from` and is not it. */
mr_status mr_filter_plane(mr_plane from, const mr_filter *across, const mr_filter *down,
                          mr_plane to);
mr_status mr_blur(mr_plane from, float sigma, mr_plane to);

/* Keeps every second pixel. `to` is half the size of `from`, rounded up. */
void mr_subsample(mr_plane from, mr_plane to);

/* Central differences of row y, as lengths and as angles in eighths of a turn, in [0, 8).
 * Angles grow from the x axis towards the y axis, which points down. */
void mr_gradient_row(mr_plane plane, size_t y, float *magnitude, float *angle);

/* Where a parabola through three evenly spaced samples peaks, relative to the middle one. */
static inline float mr_peak_offset(float before, float peak, float after) {
  float bend = (peak - before) + (peak - after);
  return bend > 0 ? 0.5F * (after - before) / bend : 0;
}

#endif
