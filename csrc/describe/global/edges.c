/* Global descriptors of edges. */
#include <math.h>

#include "base/memory.h"
#include "describe/global/descriptor.h"
#include "describe/global/loops.h"

static void bin_edges(const void *context, size_t y, uint8_t *bins, uint16_t *weights) {
  (void)weights;
  const mr_bytes *luma = context;
  mr_pick_global_loops()->edge_bins(mr_bytes_row(*luma, y), luma->stride, luma->width, bins);
}

static mr_status gather_edges(mr_picture *picture, mr_tiles *tiles) {
  mr_bytes luma;
  MR_TRY(mr_get_luma(picture, 0, &luma));
  return mr_add_histograms(tiles, 0, 0, MR_EDGE_BINS, bin_edges, &luma);
}

const mr_global_descriptor mr_edge_histogram = {"edge-histogram",      MR_HISTOGRAM,
                                                .size = MR_EDGE_BINS,  .grid = 3,
                                                .depth = MR_EDGE_BINS, .gather = gather_edges};

enum { DIRECTIONS = 24, GRADIENT_OCTAVES = 3, GRADIENT_SIZE = GRADIENT_OCTAVES * DIRECTIONS };

typedef struct {
  mr_plane grey;
  float *magnitude, *angle; /* room for a row */
  float weight;
} gradient_source;

static void bin_gradients(const void *context, size_t y, uint8_t *restrict bins,
                          uint16_t *restrict weights) {
  const gradient_source *source = context;
  mr_gradient_row(source->grey, y, source->magnitude, source->angle);
  for (size_t x = 0; x < source->grey.width; x++) {
    int direction = (int)(source->angle[x] * (DIRECTIONS / 8.0F) + 0.5F);
    bins[x] = direction < DIRECTIONS ? direction : 0;
    weights[x] = (uint16_t)(source->magnitude[x] * source->weight + 0.5F);
  }
}

static mr_status gather_gradients(mr_picture *picture, mr_tiles *tiles) {
  MR_SCOPED float *row = mr_allocate(2 * tiles->width, sizeof *row);
  if (!row) return mr_out_of_memory();
  /* Sixteenths of a grey level, times a pixel's area. The longest gradient, 181, still fits. */
  gradient_source source = {.magnitude = row, .angle = row + tiles->width, .weight = 16};
  for (size_t octave = 0; octave < GRADIENT_OCTAVES; octave++, source.weight *= 4) {
    MR_TRY(mr_get_grey(picture, octave, &source.grey));
    MR_TRY(
        mr_add_histograms(tiles, octave, octave * DIRECTIONS, DIRECTIONS, bin_gradients, &source));
  }
  return MR_OK;
}

const mr_global_descriptor mr_gradient_histogram = {
    "gradient-histogram",   MR_HISTOGRAM,
    .size = GRADIENT_SIZE,  .grid = 3,
    .depth = GRADIENT_SIZE, .gather = gather_gradients};

enum { WEIBULL_FITS = 3 * 2 * 2 }; /* channels, scales, axes */
static const float WEIBULL_SIGMAS[] = {1, 3};

/* Sigma times the derivative of the Gaussian. */
static mr_filter edge_filter(float sigma) {
  mr_filter filter = mr_gaussian(sigma);
  for (size_t k = 0; k <= 2 * filter.radius; k++)
    filter.taps[k] *= ((float)k - (float)filter.radius) / sigma;
  return filter;
}

static mr_status gather_weibull(mr_picture *picture, mr_tiles *tiles) {
  MR_TRY(mr_need_lab(picture));
  MR_SCOPED_PLANE edges = {0};
  MR_TRY(mr_new_plane(tiles->width, tiles->height, &edges));
  for (size_t fit = 0; fit < WEIBULL_FITS; fit++) {
    float sigma = WEIBULL_SIGMAS[fit / 2 % 2];
    mr_filter filters[] = {edge_filter(sigma), mr_gaussian(sigma)};
    MR_TRY(mr_filter_plane(picture->lab[fit / 4], &filters[fit % 2], &filters[1 - fit % 2], edges));
    for (size_t i = 0; i < edges.width * edges.height; i++) edges.data[i] = fabsf(edges.data[i]);
    MR_TRY(mr_add_moments(tiles, 0, fit * MR_MOMENT_SUMS, edges));
  }
  return MR_OK;
}

/* The method of moments, with the shape from Justus's (deviation / mean)^-1.086. */
static void finish_weibull(const double *sums, float *out) {
  const double least_mean = 1e-3, least_shape = 0.25, most_shape = 4;
  for (size_t fit = 0; fit < WEIBULL_FITS; fit++) {
    mr_moments moments = mr_moments_from(sums + fit * MR_MOMENT_SUMS);
    double shape =
        moments.mean < least_mean ? 1 : pow(sqrt(moments.variance) / moments.mean, -1.086);
    shape = fmin(fmax(shape, least_shape), most_shape);
    *out++ = (float)log1p(moments.mean / tgamma(1 + 1 / shape));
    *out++ = (float)log(shape);
  }
}

const mr_global_descriptor mr_weibull_edges = {"weibull-edges",
                                               MR_MEASUREMENTS,
                                               .size = 2 * WEIBULL_FITS,
                                               .grid = 3,
                                               .depth = WEIBULL_FITS * MR_MOMENT_SUMS,
                                               .gather = gather_weibull,
                                               .finish = finish_weibull};
