#include "describe/local/cells.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "describe/kernels.h"

/* A picture smaller than one descriptor still gets one, with empty cells beyond its edge. */
static size_t cells_along(size_t pixels, size_t size, size_t spacing) {
  return mr_max(mr_ceil_div(pixels, spacing), (MR_CELLS_ACROSS - 1) * size / spacing) + 1;
}

static mr_status start_cells(mr_plane plane, size_t size, size_t spacing, size_t lanes,
                             mr_cells *out) {
  *out = (mr_cells){.lanes = lanes, .spacing = spacing};
  MR_TRY(mr_new_plane(cells_along(plane.width, size, spacing) * lanes,
                      cells_along(plane.height, size, spacing), &out->sums));
  memset(out->sums.data, 0, out->sums.width * out->sums.height * sizeof(float));
  return MR_OK;
}

/* Shares pixel row y, already pooled along its length, between two rows of cells. */
static void add_row(mr_cells cells, size_t y, const float *restrict pooled) {
  float *upper = mr_plane_row(cells.sums, y / cells.spacing), *lower = upper + cells.sums.width;
  float downward = (float)(y % cells.spacing) / (float)cells.spacing;
  for (size_t i = 0; i < cells.sums.width; i++) {
    upper[i] += (1 - downward) * pooled[i];
    lower[i] += downward * pooled[i];
  }
}

/* Triangular sum of the lines, `stride` floats apart, within `reach` of line `centre`. */
static void sum_lines(const float *first, size_t stride, size_t lines, size_t centre, size_t reach,
                      float *restrict out) {
  memset(out, 0, stride * sizeof *out);
  for (size_t line = centre - mr_min(centre, reach - 1); line < mr_min(centre + reach, lines);
       line++) {
    float weight = 1 - fabsf((float)line - (float)centre) / (float)reach;
    for (size_t i = 0; i < stride; i++) out[i] += weight * first[line * stride + i];
  }
}

/* A wide triangle is exactly a triangular sum of narrow ones, so pixels are visited only once. */
static mr_status widen(mr_cells *cells, size_t size) {
  size_t reach = size / cells->spacing, columns = cells->sums.width / cells->lanes;
  if (reach == 1) return MR_OK;
  MR_SCOPED_PLANE narrow = cells->sums;
  MR_TRY(mr_new_plane(narrow.width, narrow.height, &cells->sums));
  MR_SCOPED float *line = mr_allocate(narrow.width, sizeof(float));
  if (!line) return mr_out_of_memory();
  for (size_t y = 0; y < narrow.height; y++) {
    MR_TRY(mr_check_interrupt());
    sum_lines(narrow.data, narrow.width, narrow.height, y, reach, line);
    float *wide = mr_plane_row(cells->sums, y);
    for (size_t x = 0; x < columns; x++)
      sum_lines(line, cells->lanes, columns, x, reach, wide + x * cells->lanes);
  }
  return MR_OK;
}

mr_status mr_sift_cells(mr_plane plane, float sigma, size_t size, size_t spacing, mr_cells *out) {
  MR_TRY(start_cells(plane, size, spacing, MR_ORIENTATIONS, out));
  MR_SCOPED_PLANE smooth = {0};
  if (sigma > 0) {
    MR_TRY(mr_new_plane(plane.width, plane.height, &smooth));
    MR_TRY(mr_blur(plane, sigma, smooth));
    plane = smooth;
  }
  size_t spans = out->sums.width / MR_ORIENTATIONS - 1, padded = spans * spacing;
  MR_SCOPED float *magnitude = mr_allocate_zeroed(2 * padded + out->sums.width, sizeof(float));
  if (!magnitude) return mr_out_of_memory();
  float *angle = magnitude + padded, *pooled = angle + padded;
  for (size_t y = 0; y < plane.height; y++) {
    mr_gradient_row(plane, y, magnitude, angle);
    mr_pick_describe_kernels()->pool_orientations(magnitude, angle, spans, spacing, pooled);
    add_row(*out, y, pooled);
  }
  return widen(out, size);
}

static void pool_haar(const float *dx, const float *dy, size_t width, size_t spacing,
                      float *restrict pooled) {
  float per_pixel = 1 / (float)spacing;
  for (size_t start = 0; start < width; start += spacing, pooled += MR_SURF_LANES)
    for (size_t x = start; x < mr_min(start + spacing, width); x++) {
      float response[MR_SURF_LANES] = {dx[x], dy[x], fabsf(dx[x]), fabsf(dy[x])};
      float rightward = (float)(int)(x - start) * per_pixel;
      for (size_t lane = 0; lane < MR_SURF_LANES; lane++) {
        pooled[lane] += (1 - rightward) * response[lane];
        pooled[MR_SURF_LANES + lane] += rightward * response[lane];
      }
    }
}

mr_status mr_surf_cells(mr_plane plane, size_t size, size_t spacing, mr_cells *out) {
  MR_TRY(start_cells(plane, size, spacing, MR_SURF_LANES, out));
  /* Scaled so that a ramp's response is its slope. */
  size_t half = mr_max((size + 3) / 6, 1);
  mr_filter box = {.radius = half}, step = {.radius = half};
  for (size_t k = 1; k <= 2 * half; k++) {
    box.taps[k] = 0.5F / (float)half;
    step.taps[k] = (k > half ? 1.0F : -1.0F) / (float)(half * half);
  }
  MR_SCOPED_PLANE dx = {0}, dy = {0};
  MR_TRY(mr_new_plane(plane.width, plane.height, &dx));
  MR_TRY(mr_new_plane(plane.width, plane.height, &dy));
  MR_TRY(mr_filter_plane(plane, &step, &box, dx));
  MR_TRY(mr_filter_plane(plane, &box, &step, dy));
  MR_SCOPED float *pooled = mr_allocate(out->sums.width, sizeof(float));
  if (!pooled) return mr_out_of_memory();
  for (size_t y = 0; y < plane.height; y++) {
    memset(pooled, 0, out->sums.width * sizeof *pooled);
    pool_haar(mr_plane_row(dx, y), mr_plane_row(dy, y), plane.width, spacing, pooled);
    add_row(*out, y, pooled);
  }
  return widen(out, size);
}
