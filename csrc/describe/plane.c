#include "describe/plane.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "describe/kernels.h"

mr_status mr_new_plane(size_t width, size_t height, mr_plane *out) {
  *out = (mr_plane){mr_allocate(width * height, sizeof(float)), width, height};
  return out->data ? MR_OK : mr_out_of_memory();
}

void mr_free_plane(mr_plane *plane) {
  free(plane->data);
  plane->data = NULL;
}

mr_filter mr_gaussian(float sigma) {
  mr_filter filter = {.radius = mr_min((size_t)lroundf(3 * sigma), MR_MAX_FILTER_RADIUS)};
  double sum = 0;
  for (size_t k = 0; k <= 2 * filter.radius; k++) {
    double offset = (double)k - (double)filter.radius;
    filter.taps[k] = offset == 0 ? 1 : (float)exp(-offset * offset / (2 * sigma * sigma));
    sum += filter.taps[k];
  }
  for (size_t k = 0; k <= 2 * filter.radius; k++) filter.taps[k] = (float)(filter.taps[k] / sum);
  return filter;
}

mr_status mr_filter_plane(mr_plane from, const mr_filter *across, const mr_filter *down,
                          mr_plane to) {
  const mr_describe_kernels *kernels = mr_pick_describe_kernels();
  MR_SCOPED float *padded = mr_allocate(from.width + 2 * MR_MAX_FILTER_RADIUS, sizeof(float));
  if (!padded) return mr_out_of_memory();
  float *line = padded + MR_MAX_FILTER_RADIUS;
  const float *rows[2 * MR_MAX_FILTER_RADIUS + 1], *shifted[2 * MR_MAX_FILTER_RADIUS + 1];
  for (size_t k = 0; k <= 2 * across->radius; k++) shifted[k] = line - across->radius + k;
  for (size_t y = 0; y < from.height; y++) {
    for (size_t k = 0; k <= 2 * down->radius; k++)
      rows[k] = mr_plane_row(from, (ptrdiff_t)(y + k) - (ptrdiff_t)down->radius);
    kernels->weighted_sum(rows, down->taps, 2 * down->radius + 1, from.width, line);
    for (size_t k = 1; k <= across->radius; k++) {
      *(line - k) = line[0];
      line[from.width - 1 + k] = line[from.width - 1];
    }
    kernels->weighted_sum(shifted, across->taps, 2 * across->radius + 1, from.width,
                          to.data + y * to.width);
  }
  return MR_OK;
}

mr_status mr_blur(mr_plane from, float sigma, mr_plane to) {
  mr_filter gaussian = mr_gaussian(sigma);
  return mr_filter_plane(from, &gaussian, &gaussian, to);
}

void mr_subsample(mr_plane from, mr_plane to) {
  for (size_t y = 0; y < to.height; y++)
    for (size_t x = 0; x < to.width; x++)
      to.data[y * to.width + x] = from.data[2 * (y * from.width + x)];
}

void mr_gradient_row(mr_plane plane, size_t y, float *magnitude, float *angle) {
  mr_pick_describe_kernels()->gradient(mr_plane_row(plane, (ptrdiff_t)y - 1),
                                       mr_plane_row(plane, y), mr_plane_row(plane, y + 1),
                                       plane.width, magnitude, angle);
}
