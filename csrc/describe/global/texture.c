/* Global descriptors of texture. */
#include <math.h>

#include "base/memory.h"
#include "describe/global/descriptor.h"
#include "describe/global/loops.h"

enum { HAAR_LEVELS = 4, HAAR_BANDS = 3, WAVELET_SIZE = HAAR_LEVELS * HAAR_BANDS };

static inline void haar_step(const float *upper, const float *lower, size_t left, size_t right,
                             float *mean, float *across, float *down, float *diagonal) {
  float falling = upper[left] - lower[right], rising = lower[left] - upper[right];
  float leading = upper[left] + lower[right], other = lower[left] + upper[right];
  *mean = 0.25F * (leading + other);
  *across = 0.25F * (falling + rising);
  *down = 0.25F * (falling - rising);
  *diagonal = 0.25F * (leading - other);
}

static void haar_row(const float *upper, const float *lower, size_t width, float *restrict mean,
                     float *restrict across, float *restrict down, float *restrict diagonal) {
  size_t x = 0;
  for (; x < width / 2; x++)
    haar_step(upper, lower, 2 * x, 2 * x + 1, mean + x, across + x, down + x, diagonal + x);
  if (width % 2)
    haar_step(upper, lower, 2 * x, 2 * x, mean + x, across + x, down + x, diagonal + x);
}

/* Transforms `from`, and then its means, down to the last level. */
static mr_status gather_haar(mr_plane from, size_t level, mr_tiles *tiles) {
  size_t width = (from.width + 1) / 2, height = (from.height + 1) / 2;
  MR_SCOPED float *memory = mr_allocate((HAAR_BANDS + 1) * width * height, sizeof *memory);
  if (!memory) return mr_out_of_memory();
  mr_plane bands[HAAR_BANDS + 1];
  for (size_t i = 0; i <= HAAR_BANDS; i++)
    bands[i] = (mr_plane){memory + i * width * height, width, height};
  for (size_t y = 0; y < height; y++)
    haar_row(mr_plane_row(from, 2 * y), mr_plane_row(from, 2 * y + 1), from.width,
             mr_plane_row(bands[HAAR_BANDS], y), mr_plane_row(bands[0], y),
             mr_plane_row(bands[1], y), mr_plane_row(bands[2], y));
  for (size_t i = 0; i < HAAR_BANDS; i++)
    MR_TRY(mr_add_moments(tiles, level + 1, (level * HAAR_BANDS + i) * MR_MOMENT_SUMS, bands[i]));
  return level + 1 < HAAR_LEVELS ? gather_haar(bands[HAAR_BANDS], level + 1, tiles) : MR_OK;
}

static mr_status gather_wavelets(mr_picture *picture, mr_tiles *tiles) {
  mr_plane grey;
  MR_TRY(mr_get_grey(picture, 0, &grey));
  return gather_haar(grey, 0, tiles);
}

static void finish_wavelets(const double *sums, float *out) {
  for (size_t i = 0; i < WAVELET_SIZE; i++)
    out[i] = (float)mr_moments_from(sums + i * MR_MOMENT_SUMS).variance;
}

const mr_global_descriptor mr_wavelet_texture = {"wavelet-texture",
                                                 MR_HISTOGRAM,
                                                 .size = WAVELET_SIZE,
                                                 .grid = 3,
                                                 .depth = WAVELET_SIZE * MR_MOMENT_SUMS,
                                                 .gather = gather_wavelets,
                                                 .finish = finish_wavelets};

enum { GABOR_ANGLES = 6, GABOR_FILTERS = MR_PYRAMID_OCTAVES * GABOR_ANGLES };
static const float GABOR_SIGMA = 2, GABOR_WAVELENGTH = 4;

/* The Gaussian times a cosine of the given frequency and phase. */
static mr_filter wave(double frequency, double phase) {
  mr_filter filter = mr_gaussian(GABOR_SIGMA);
  for (size_t k = 0; k <= 2 * filter.radius; k++)
    filter.taps[k] *= (float)cos(frequency * ((double)k - (double)filter.radius) - phase);
  return filter;
}

enum { EVEN_EVEN, ODD_EVEN, EVEN_ODD, ODD_ODD, DETAIL, MAGNITUDE, GABOR_PLANES };

/* With a round envelope, cos(ux + vy) and sin(ux + vy) are sums of four separable filters, and
 * the same four give the mirrored angle. */
static mr_status gather_gabor_pair(const mr_plane *planes, size_t octave, size_t angle,
                                   mr_tiles *tiles) {
  double frequency = 2 * M_PI / GABOR_WAVELENGTH, turn = M_PI * (double)angle / GABOR_ANGLES;
  for (size_t i = EVEN_EVEN; i <= ODD_ODD; i++) {
    mr_filter across = wave(frequency * cos(turn), i & ODD_EVEN ? M_PI_2 : 0);
    mr_filter down = wave(frequency * sin(turn), i & EVEN_ODD ? M_PI_2 : 0);
    MR_TRY(mr_filter_plane(planes[DETAIL], &across, &down, planes[i]));
  }
  size_t angles[] = {angle, (GABOR_ANGLES - angle) % GABOR_ANGLES};
  for (size_t side = 0; side < (angles[0] == angles[1] ? 1 : 2); side++) {
    float sign = side ? -1 : 1, *restrict magnitude = planes[MAGNITUDE].data;
    for (size_t i = 0; i < planes->width * planes->height; i++) {
      float real = planes[EVEN_EVEN].data[i] - sign * planes[ODD_ODD].data[i];
      float imaginary = planes[EVEN_ODD].data[i] + sign * planes[ODD_EVEN].data[i];
      magnitude[i] = sqrtf(real * real + imaginary * imaginary);
    }
    MR_TRY(mr_add_moments(tiles, octave, (octave * GABOR_ANGLES + angles[side]) * MR_MOMENT_SUMS,
                          planes[MAGNITUDE]));
  }
  return MR_OK;
}

static mr_status gather_gabor(mr_picture *picture, mr_tiles *tiles) {
  MR_SCOPED float *memory =
      mr_allocate(GABOR_PLANES * tiles->width * tiles->height, sizeof *memory);
  if (!memory) return mr_out_of_memory();
  for (size_t octave = 0; octave < MR_PYRAMID_OCTAVES; octave++) {
    mr_plane grey, planes[GABOR_PLANES];
    MR_TRY(mr_get_grey(picture, octave, &grey));
    size_t size = grey.width * grey.height;
    for (size_t i = 0; i < GABOR_PLANES; i++)
      planes[i] = (mr_plane){memory + i * size, grey.width, grey.height};
    /* Without the local mean, the even filters do not answer to brightness. */
    MR_TRY(mr_blur(grey, GABOR_SIGMA, planes[DETAIL]));
    for (size_t i = 0; i < size; i++)
      planes[DETAIL].data[i] = grey.data[i] - planes[DETAIL].data[i];
    for (size_t angle = 0; angle <= GABOR_ANGLES / 2; angle++)
      MR_TRY(gather_gabor_pair(planes, octave, angle, tiles));
  }
  return MR_OK;
}

static void finish_gabor(const double *sums, float *out) {
  for (size_t i = 0; i < GABOR_FILTERS; i++) {
    mr_moments moments = mr_moments_from(sums + i * MR_MOMENT_SUMS);
    *out++ = (float)log1p(moments.mean);
    *out++ = (float)log1p(sqrt(moments.variance));
  }
}

const mr_global_descriptor mr_gabor_texture = {"gabor-texture",
                                               MR_MEASUREMENTS,
                                               .size = 2 * GABOR_FILTERS,
                                               .grid = 3,
                                               .depth = GABOR_FILTERS * MR_MOMENT_SUMS,
                                               .gather = gather_gabor,
                                               .finish = finish_gabor};

enum { PATTERN_BINS = 59, PATTERN_OCTAVES = 3, PATTERN_SIZE = PATTERN_OCTAVES * PATTERN_BINS };

typedef struct {
  mr_bytes luma;
  uint8_t bin_of[256];
} pattern_source;

static void bin_patterns(const void *context, size_t y, uint8_t *restrict bins, uint16_t *weights) {
  (void)weights;
  const pattern_source *source = context;
  mr_pick_global_loops()->binary_patterns(mr_bytes_row(source->luma, y), source->luma.stride,
                                          source->luma.width, bins);
  for (size_t x = 0; x < source->luma.width; x++) bins[x] = source->bin_of[bins[x]];
}

/* The 58 patterns that change at most twice going round have a bin each (Ojala et al., 2002). */
static mr_status gather_patterns(mr_picture *picture, mr_tiles *tiles) {
  pattern_source source;
  for (unsigned pattern = 0, uniform = 0; pattern < 256; pattern++) {
    int changes = __builtin_popcount(pattern ^ (pattern >> 1 | (pattern & 1) << 7));
    source.bin_of[pattern] = changes <= 2 ? uniform++ : PATTERN_BINS - 1;
  }
  for (size_t octave = 0; octave < PATTERN_OCTAVES; octave++) {
    MR_TRY(mr_get_luma(picture, octave, &source.luma));
    MR_TRY(mr_add_histograms(tiles, octave, octave * PATTERN_BINS, PATTERN_BINS, bin_patterns,
                             &source));
  }
  return MR_OK;
}

/* A pixel counts by its area, so that the octaves weigh the same. */
static void finish_patterns(const double *sums, float *out) {
  for (size_t i = 0; i < PATTERN_SIZE; i++)
    out[i] = (float)ldexp(sums[i], 2 * (int)(i / PATTERN_BINS));
}

const mr_global_descriptor mr_binary_patterns = {
    "binary-patterns",        MR_HISTOGRAM,
    .size = PATTERN_SIZE,     .grid = 3,
    .depth = PATTERN_SIZE,    .gather = gather_patterns,
    .finish = finish_patterns};

enum { TONES = 8, TONE_PAIRS = TONES * TONES, PAIR_DISTANCE = 4 };

typedef struct {
  mr_bytes luma;
  size_t dx, dy;
} pair_source;

static void bin_pairs(const void *context, size_t y, uint8_t *restrict bins,
                      uint16_t *restrict weights) {
  const pair_source *source = context;
  const uint8_t *row = mr_bytes_row(source->luma, y);
  const uint8_t *other = mr_bytes_row(source->luma, y + source->dy) + source->dx;
  size_t width = source->luma.width;
  size_t paired = y + source->dy < source->luma.height ? width - mr_min(width, source->dx) : 0;
  for (size_t x = 0; x < width; x++)
    bins[x] = row[x] / (256 / TONES) * TONES + other[x] / (256 / TONES);
  for (size_t x = paired; x < width; x++) weights[x] = 0; /* for this row and all later ones */
}

static mr_status gather_pairs(mr_picture *picture, mr_tiles *tiles) {
  mr_bytes luma;
  MR_TRY(mr_get_luma(picture, 0, &luma));
  MR_TRY(mr_add_histograms(tiles, 0, 0, TONE_PAIRS, bin_pairs,
                           &(pair_source){luma, PAIR_DISTANCE, 0}));
  return mr_add_histograms(tiles, 0, TONE_PAIRS, TONE_PAIRS, bin_pairs,
                           &(pair_source){luma, 0, PAIR_DISTANCE});
}

const mr_global_descriptor mr_co_occurrence = {"co-occurrence",         MR_HISTOGRAM,
                                               .size = 2 * TONE_PAIRS,  .grid = 3,
                                               .depth = 2 * TONE_PAIRS, .gather = gather_pairs};
