#include "describe/local/dense.h"

#include <math.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "describe/kernels.h"
#include "describe/local/cells.h"

enum { CELL_COUNT = MR_CELLS_ACROSS * MR_CELLS_ACROSS };

/* The cells of one scale. */
typedef struct {
  const mr_local_descriptor *descriptor;
  mr_cells cells[MR_MOST_CHANNELS];
  mr_plane masses[MR_MOST_CHANNELS]; /* of each SIFT cell */
  size_t across, down;               /* cells from one of a descriptor's to the next */
  size_t hop, row_length;            /* cells from one descriptor to the next, and in a row */
  float flat;
} layer;

static void free_layer(layer *cells) {
  for (size_t c = 0; c < MR_MOST_CHANNELS; c++) {
    mr_free_plane(&cells->cells[c].sums);
    mr_free_plane(&cells->masses[c]);
  }
}

static size_t points_along(size_t pixels, size_t size, size_t step) {
  size_t span = (MR_CELLS_ACROSS - 1) * size + 1;
  return pixels < span ? 1 : (pixels - span) / step + 1;
}

size_t mr_dense_count(const mr_dense_grid *grid, size_t width, size_t height) {
  size_t count = 0;
  for (size_t s = 0; s < grid->scale_count; s++)
    count += points_along(width, grid->cells[s], grid->step) *
             points_along(height, grid->cells[s], grid->step);
  return count;
}

static size_t common_divisor(size_t a, size_t b) { return b == 0 ? a : common_divisor(b, a % b); }

/* Roots are taken once for each cell, not once for each of the 16 descriptors that share it. */
static mr_status take_roots(mr_plane sums, mr_plane *masses) {
  MR_TRY(mr_new_plane(sums.width / MR_ORIENTATIONS, sums.height, masses));
  for (size_t i = 0; i < masses->width * masses->height; i++) {
    float *cell = sums.data + i * MR_ORIENTATIONS, mass = 0;
    for (size_t bin = 0; bin < MR_ORIENTATIONS; bin++) mass += cell[bin];
    masses->data[i] = mass;
  }
  for (size_t i = 0; i < sums.width * sums.height; i++) sums.data[i] = sqrtf(sums.data[i]);
  return MR_OK;
}

static mr_status fill_layer(layer *out, mr_channels *channels, const mr_dense_grid *grid,
                            size_t size) {
  size_t spacing = common_divisor(size, grid->step);
  out->across = size / spacing;
  out->hop = grid->step / spacing;
  for (size_t c = 0; c < out->descriptor->channel_count; c++) {
    mr_plane plane;
    MR_TRY(mr_check_interrupt());
    MR_TRY(mr_get_channel(channels, out->descriptor->channels[c], &plane));
    if (out->descriptor->surf) {
      MR_TRY(mr_surf_cells(plane, size, spacing, &out->cells[c]));
    } else {
      MR_TRY(mr_sift_cells(plane, grid->smoothing * (float)size, size, spacing, &out->cells[c]));
      MR_TRY(take_roots(out->cells[c].sums, &out->masses[c]));
    }
    out->row_length = out->cells[c].sums.width / out->cells[c].lanes;
    out->down = out->across * out->row_length;
  }
  return MR_OK;
}

static void write_sift(const layer *from, size_t first_cell, uint8_t *out) {
  float masses[MR_MOST_CHANNELS] = {0}, scales[MR_MOST_CHANNELS];
  for (size_t c = 0; c < from->descriptor->channel_count; c++)
    for (size_t y = 0; y < MR_CELLS_ACROSS; y++) {
      const float *row = from->masses[c].data + first_cell + y * from->down;
      masses[c] += (row[0] + row[from->across]) + (row[2 * from->across] + row[3 * from->across]);
    }
  mr_root_scales(from->descriptor, masses, from->flat, scales);
  for (size_t c = 0; c < from->descriptor->channel_count; c++)
    mr_pick_describe_kernels()->pack_sift(
        from->cells[c].sums.data + first_cell * MR_ORIENTATIONS, from->across * MR_ORIENTATIONS,
        from->down * MR_ORIENTATIONS, scales[c], out + c * MR_SIFT_SIZE);
}

static void write_surf(const layer *from, size_t first_cell, uint8_t *out) {
  float values[MR_SURF_SIZE], squares[MR_SURF_LANES] = {0}, sums[MR_SURF_LANES] = {0};
  for (size_t i = 0; i < CELL_COUNT; i++) {
    size_t cell =
        first_cell + i / MR_CELLS_ACROSS * from->down + i % MR_CELLS_ACROSS * from->across;
    for (size_t lane = 0; lane < MR_SURF_LANES; lane++) {
      // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every descriptor has a channel
      float value = from->cells[0].sums.data[cell * MR_SURF_LANES + lane];
      values[i * MR_SURF_LANES + lane] = value;
      squares[lane] += value * value;
      sums[lane] += value;
    }
  }
  bool flat = (sums[2] + sums[3]) * mr_channel_unit(MR_INTENSITY) <= from->flat;
  float scale = flat ? 0 : 127 / sqrtf(squares[0] + squares[1] + squares[2] + squares[3]);
  for (size_t i = 0; i < MR_SURF_SIZE; i++) out[i] = (uint8_t)(128.5F + scale * values[i]);
}

static float centre_of(size_t first_pixel, size_t size, size_t pixels) {
  return fminf((float)first_pixel + 1.5F * (float)size + 0.5F, (float)pixels - 0.5F) /
         (float)pixels;
}

mr_status mr_describe_dense(mr_channels *channels, const mr_local_descriptor *descriptor,
                            const mr_dense_grid *grid, float contrast, mr_matrix descriptors,
                            mr_point *points) {
  size_t width = channels->image.width, height = channels->image.height;
  uint8_t *out = descriptors.data;

  for (size_t s = 0; s < grid->scale_count; s++) {
    size_t size = grid->cells[s];
    __attribute__((cleanup(free_layer)))
    layer cells = {.descriptor = descriptor, .flat = contrast * (float)(CELL_COUNT * size * size)};
    MR_TRY(fill_layer(&cells, channels, grid, size));

    size_t columns = points_along(width, size, grid->step);
    for (size_t y = 0; y < points_along(height, size, grid->step); y++) {
      MR_TRY(mr_check_interrupt());
      float down = centre_of(y * grid->step, size, height);
      for (size_t x = 0; x < columns; x++, out += descriptors.cols) {
        (descriptor->surf ? write_surf : write_sift)(&cells, (y * cells.row_length + x) * cells.hop,
                                                     out);
        *points++ = (mr_point){centre_of(x * grid->step, size, width), down,
                               (float)size / MR_CELL_PER_SCALE, 0};
      }
    }
  }
  return MR_OK;
}
