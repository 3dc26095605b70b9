#include "media/resize.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"

static double bicubic(double x) {
  x = fabs(x);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

static double bilinear(double x) { return fmax(1 - fabs(x), 0); }

static void free_filter(mr_filter *filter) {
  free(filter->first);
  free(filter->weights);
}

/* For `to` outputs from `skipped` on, out of `scaled`. */
static mr_status make_filter(size_t from, size_t scaled, size_t skipped, size_t to,
                             mr_resampling how, mr_filter *filter) {
  double (*kernel)(double) = how == MR_BICUBIC ? bicubic : bilinear;
  double scale = (double)from / (double)scaled, stretch = fmax(scale, 1);
  size_t taps = filter->taps = mr_min(from, (size_t)ceil(4 * stretch));
  filter->first = mr_allocate(to, sizeof(size_t));
  filter->weights = mr_allocate(to * taps, sizeof(float));
  if (!filter->first || !filter->weights) return mr_out_of_memory();
  for (size_t i = 0; i < to; i++) {
    double centre = ((double)(skipped + i) + 0.5) * scale - 0.5, total = 0;
    size_t first = mr_min((size_t)fmax(floor(centre - 2 * stretch) + 1, 0), from - taps);
    float *weights = filter->weights + i * taps;
    for (size_t t = 0; t < taps; t++)
      total += weights[t] = (float)kernel(((double)(first + t) - centre) / stretch);
    for (size_t t = 0; t < taps; t++) weights[t] /= (float)total;
    filter->first[i] = first;
  }
  return MR_OK;
}

void mr_blend_rows_plain(const uint8_t *rows, size_t stride, const float *weights, size_t taps,
                         size_t count, float *out) {
  memset(out, 0, count * sizeof *out);
  for (size_t t = 0; t < taps; t++)
    for (size_t i = 0; i < count; i++) out[i] += weights[t] * (float)rows[t * stride + i];
}

static void blend_pixels_plain(const float *row, const mr_filter *filter, size_t width,
                               uint8_t *out) {
  for (size_t x = 0; x < width; x++)
    for (size_t channel = 0; channel < 3; channel++) {
      float sum = 0;
      for (size_t t = 0; t < filter->taps; t++)
        sum += filter->weights[x * filter->taps + t] * row[(filter->first[x] + t) * 3 + channel];
      out[x * 3 + channel] = (uint8_t)lrintf(sum < 0 ? 0 : sum > 255 ? 255 : sum);
    }
}

mr_status mr_resize_centre(mr_image from, mr_extent scaled, mr_resampling how, mr_image to) {
  size_t stride = from.width * 3;
  size_t left = (scaled.width - to.width) / 2, top = (scaled.height - to.height) / 2;
  __attribute__((cleanup(free_filter))) mr_filter across = {0}, down = {0};
  MR_TRY(make_filter(from.width, scaled.width, left, to.width, how, &across));
  MR_TRY(make_filter(from.height, scaled.height, top, to.height, how, &down));
  MR_SCOPED float *row = mr_allocate_zeroed(stride + 1, sizeof *row);
  if (!row) return mr_out_of_memory();
  for (size_t y = 0; y < to.height; y++) {
    MR_PICK_AVX2(mr_blend_rows_avx2, mr_blend_rows_plain)
    (from.rgb + down.first[y] * stride, stride, down.weights + y * down.taps, down.taps, stride,
     row);
    MR_PICK_AVX2(mr_blend_pixels_avx2, blend_pixels_plain)
    (row, &across, to.width, to.rgb + y * to.width * 3);
  }
  return MR_OK;
}

mr_status mr_resize(mr_image from, mr_image to) {
  if (from.width != to.width || from.height != to.height)
    return mr_resize_centre(from, (mr_extent){to.width, to.height}, MR_BICUBIC, to);
  memcpy(to.rgb, from.rgb, from.width * 3 * from.height);
  return MR_OK;
}

mr_status mr_shrink(mr_image from, size_t size, mr_image *out) {
  MR_SCOPED_IMAGE small = {0};
  MR_TRY(mr_new_image(mr_fit((mr_extent){from.width, from.height}, size), &small));
  MR_TRY(mr_resize(from, small));
  *out = mr_take_image(&small);
  return MR_OK;
}
