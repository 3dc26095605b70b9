#include "media/waveform.h"

#include "base/memory.h"

enum { BINS = 2048, CHUNK = 4096 };
static const uint8_t BACKGROUND[3] = {24, 28, 36}, INK[3] = {120, 190, 240};

/* When the bins run out, neighbours merge and each covers twice as many samples. */
typedef struct {
  float peaks[BINS], loudest;
  size_t samples;
  unsigned log_bin_size;
} envelope;

static void add_sample(envelope *shape, float sample) {
  if (shape->samples >> shape->log_bin_size == BINS) {
    for (size_t i = 0; i < BINS; i++)
      shape->peaks[i] = i < BINS / 2 ? fmaxf(shape->peaks[2 * i], shape->peaks[2 * i + 1]) : 0;
    shape->log_bin_size++;
  }
  float *peak = &shape->peaks[shape->samples++ >> shape->log_bin_size], level = fabsf(sample);
  if (level > *peak) *peak = level;
  if (level > shape->loudest) shape->loudest = level;
}

static void draw(const envelope *shape, mr_image image) {
  size_t bins = mr_ceil_div(shape->samples, (size_t)1 << shape->log_bin_size);
  for (size_t x = 0; x < image.width; x++) {
    size_t first = x * bins / image.width, end = mr_max((x + 1) * bins / image.width, first + 1);
    float peak = 0, middle = (float)(image.height - 1) / 2;
    for (size_t i = first; i < end; i++) peak = fmaxf(peak, shape->peaks[i]);
    float reach = 0.5F + (peak > 0 ? 0.9F * middle * (peak / shape->loudest) : 0);
    for (size_t y = 0; y < image.height; y++)
      memcpy(image.rgb + (y * image.width + x) * 3,
             fabsf((float)y - middle) <= reach ? INK : BACKGROUND, 3);
  }
}

mr_status mr_draw_waveform(mr_sound *sound, size_t width, mr_image *out, size_t *samples) {
  envelope shape = {0};
  float chunk[CHUNK];
  for (size_t count = CHUNK; count == CHUNK;) {
    MR_TRY(mr_read_sound(sound, chunk, CHUNK, &count));
    for (size_t i = 0; i < count; i++) add_sample(&shape, chunk[i]);
  }
  *samples = shape.samples;
  if (shape.samples == 0) return mr_nothing_decoded(&sound->decoder);
  MR_TRY(mr_new_image((mr_extent){width, mr_ceil_div(width * 9, 16)}, out));
  draw(&shape, *out);
  return MR_OK;
}
