/* Global descriptors of colour and brightness. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "describe/global/descriptor.h"
#include "describe/global/loops.h"

static void bin_as_is(const void *context, size_t y, uint8_t *bins, uint16_t *weights) {
  (void)weights;
  const mr_bytes *hsv = context;
  memcpy(bins, mr_bytes_row(*hsv, y), hsv->width);
}

static mr_status gather_hsv(mr_picture *picture, mr_tiles *tiles) {
  mr_bytes hsv;
  MR_TRY(mr_get_hsv(picture, &hsv));
  return mr_add_histograms(tiles, 0, 0, MR_HSV_BINS, bin_as_is, &hsv);
}

const mr_global_descriptor mr_color_histogram = {"color-histogram",    MR_HISTOGRAM,
                                                 .size = MR_HSV_BINS,  .grid = 3,
                                                 .depth = MR_HSV_BINS, .gather = gather_hsv};

static void weigh_by_alike(const void *context, size_t y, uint8_t *bins, uint16_t *weights) {
  const mr_bytes *hsv = context;
  bin_as_is(context, y, bins, weights);
  for (size_t x = 0; x < hsv->width; x += MR_BYTE_BLOCK)
    mr_pick_global_loops()->count_alike(mr_bytes_row(*hsv, y) + x, hsv->stride, weights + x);
}

static int16_t window_along(int16_t position, int16_t pixels) {
  int16_t before = position, after = pixels - 1 - position, radius = MR_CORRELOGRAM_RADIUS;
  return (before < radius ? before : radius) + 1 + (after < radius ? after : radius);
}

static void weigh_by_neighbours(const void *context, size_t y, uint8_t *bins, uint16_t *weights) {
  const mr_bytes *hsv = context;
  bin_as_is(context, y, bins, weights);
  int16_t rows = window_along((int16_t)y, (int16_t)hsv->height), width = (int16_t)hsv->width;
  for (int x = 0; x < width; x++) weights[x] = rows * window_along((int16_t)x, width) - 1;
}

static mr_status gather_correlogram(mr_picture *picture, mr_tiles *tiles) {
  mr_bytes hsv;
  MR_TRY(mr_get_hsv(picture, &hsv));
  MR_TRY(mr_add_histograms(tiles, 0, 0, MR_HSV_BINS, weigh_by_alike, &hsv));
  return mr_add_histograms(tiles, 0, MR_HSV_BINS, MR_HSV_BINS, weigh_by_neighbours, &hsv);
}

static void finish_correlogram(const double *sums, float *out) {
  for (size_t bin = 0; bin < MR_HSV_BINS; bin++)
    out[bin] = (float)(sums[bin] / fmax(sums[MR_HSV_BINS + bin], 1));
}

const mr_global_descriptor mr_color_correlogram = {
    "color-correlogram",         MR_PROBABILITIES,
    .size = MR_HSV_BINS,         .grid = 3,
    .depth = 2 * MR_HSV_BINS,    .gather = gather_correlogram,
    .finish = finish_correlogram};

static mr_status gather_moments(mr_picture *picture, mr_tiles *tiles) {
  MR_TRY(mr_need_lab(picture));
  for (size_t c = 0; c < 3; c++)
    MR_TRY(mr_add_moments(tiles, 0, c * MR_MOMENT_SUMS, picture->lab[c]));
  return MR_OK;
}

static void finish_moments(const double *sums, float *out) {
  for (size_t c = 0; c < 3; c++) {
    mr_moments moments = mr_moments_from(sums + c * MR_MOMENT_SUMS);
    *out++ = (float)(moments.mean / 100);
    *out++ = (float)(sqrt(moments.variance) / 100);
    *out++ = (float)(cbrt(moments.third) / 100);
  }
}

const mr_global_descriptor mr_color_moments = {"color-moments",
                                               MR_MEASUREMENTS,
                                               .size = 9,
                                               .grid = 5,
                                               .depth = 3 * MR_MOMENT_SUMS,
                                               .gather = gather_moments,
                                               .finish = finish_moments};

enum { LIGHTNESSES = 4, TINTS = 7, LAB_BINS = LIGHTNESSES * TINTS * TINTS };

/* Most of a scene is near grey, so the steps widen away from it. */
static int tint_of(float value) {
  return (value > -40) + (value > -18) + (value > -5) + (value > 5) + (value > 18) + (value > 40);
}

static void bin_lab(const void *context, size_t y, uint8_t *restrict bins, uint16_t *weights) {
  (void)weights;
  const mr_plane *lab = context;
  const float *l = mr_plane_row(lab[0], y), *a = mr_plane_row(lab[1], y),
              *b = mr_plane_row(lab[2], y);
  for (size_t x = 0; x < lab->width; x++)
    bins[x] =
        (((l[x] > 25) + (l[x] > 50) + (l[x] > 75)) * TINTS + tint_of(a[x])) * TINTS + tint_of(b[x]);
}

static mr_status gather_lab(mr_picture *picture, mr_tiles *tiles) {
  MR_TRY(mr_need_lab(picture));
  return mr_add_histograms(tiles, 0, 0, LAB_BINS, bin_lab, picture->lab);
}

const mr_global_descriptor mr_lab_histogram = {"lab-histogram",   MR_HISTOGRAM,
                                               .size = LAB_BINS,  .grid = 3,
                                               .depth = LAB_BINS, .gather = gather_lab};

enum { GREYS = 32 };

static void bin_grey(const void *context, size_t y, uint8_t *restrict bins, uint16_t *weights) {
  (void)weights;
  const mr_bytes *luma = context;
  for (size_t x = 0; x < luma->width; x++) bins[x] = mr_bytes_row(*luma, y)[x] / (256 / GREYS);
}

static mr_status gather_grey(mr_picture *picture, mr_tiles *tiles) {
  mr_bytes luma;
  MR_TRY(mr_get_luma(picture, 0, &luma));
  return mr_add_histograms(tiles, 0, 0, GREYS, bin_grey, &luma);
}

const mr_global_descriptor mr_grey_histogram = {"grey-histogram", MR_HISTOGRAM,
                                                .size = GREYS,    .grid = 3,
                                                .depth = GREYS,   .gather = gather_grey};

enum { THUMBNAIL_SIDE = 16 };

typedef struct {
  size_t first, end;
} span;

/* One of the thumbnail's even parts of a region's side. It is never empty. */
static span part_of(size_t from, size_t to, size_t pixels, size_t part) {
  size_t start = mr_pixel_at(from, pixels), length = mr_pixel_at(to, pixels) - start;
  size_t first = mr_min(start + part * length / THUMBNAIL_SIDE, pixels - 1);
  return (span){first, mr_max(start + (part + 1) * length / THUMBNAIL_SIDE, first + 1)};
}

static mr_status sample_thumbnail(mr_picture *picture, mr_region region, float *out) {
  mr_bytes luma;
  MR_TRY(mr_get_luma(picture, 0, &luma));
  MR_SCOPED uint32_t *columns = mr_allocate(luma.width, sizeof *columns);
  if (!columns) return mr_out_of_memory();
  for (size_t row = 0; row < THUMBNAIL_SIDE; row++) {
    span down = part_of(region.top, region.bottom, luma.height, row);
    memset(columns, 0, luma.width * sizeof *columns);
    for (size_t y = down.first; y < down.end; y++)
      for (size_t x = 0; x < luma.width; x++) columns[x] += mr_bytes_row(luma, y)[x];
    for (size_t column = 0; column < THUMBNAIL_SIDE; column++) {
      span across = part_of(region.left, region.right, luma.width, column);
      uint32_t sum = 0;
      for (size_t x = across.first; x < across.end; x++) sum += columns[x];
      *out++ = (float)sum / (float)(255 * (down.end - down.first) * (across.end - across.first));
    }
  }
  return MR_OK;
}

const mr_global_descriptor mr_thumbnail = {"thumbnail", MR_MEASUREMENTS,
                                           .size = THUMBNAIL_SIDE * THUMBNAIL_SIDE, .grid = 3,
                                           .sample = sample_thumbnail};
