#include "describe/kernels.h"

#include <string.h>

#include "base/cpu.h"
#include "describe/pixel_loops.h"

static void mix_colours(const uint8_t *rgb, size_t count, const int16_t weights[3], float *out) {
  for (size_t i = 0; i < count; i++, rgb += 3)
    out[i] = (float)(weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2]);
}

static void weighted_sum(const float *const *rows, const float *weights, size_t terms, size_t count,
                         float *out) {
  memset(out, 0, count * sizeof *out);
  for (size_t k = 0; k < terms; k++)
    for (size_t i = 0; i < count; i++) out[i] += weights[k] * rows[k][i];
}

static float share(float position, int bin) { return 1 - fabsf(position - (float)bin); }

static void add_to_bins(float weight, float down, float across, float angle, float *bins) {
  int top = (int)floorf(down), left = (int)floorf(across), first = (int)floorf(angle);
  for (int y = top; y <= top + 1; y++)
    for (int x = left; x <= left + 1; x++) {
      if (y < 0 || y >= MR_CELLS_ACROSS || x < 0 || x >= MR_CELLS_ACROSS) continue;
      for (int bin = first; bin <= first + 1; bin++)
        bins[(y * MR_CELLS_ACROSS + x) * MR_ORIENTATIONS + bin % MR_ORIENTATIONS] +=
            weight * share(down, y) * share(across, x) * share(angle, bin);
    }
}

static void bin_sift(const mr_window *window, float cosine, float sine, float bins[MR_SIFT_SIZE]) {
  memset(bins, 0, MR_SIFT_SIZE * sizeof *bins);
  float turn_back = MR_ORIENTATIONS - mr_eighths(cosine, sine);
  for (size_t y = 0; y < window->y.count; y++)
    for (size_t x = 0; x < window->x.count; x++) {
      size_t pixel = y * window->stride + x;
      float dx = window->x.start + (float)x, dy = window->y.start + (float)y;
      add_to_bins(window->magnitude[pixel] * window->x.weights[x] * window->y.weights[y],
                  cosine * dy - sine * dx + 1.5F, cosine * dx + sine * dy + 1.5F,
                  window->angle[pixel] + turn_back, bins);
    }
}

static void pool_orientations(const float *magnitude, const float *angle, size_t spans,
                              size_t spacing, float *nodes) {
  memset(nodes, 0, (spans + 1) * MR_ORIENTATIONS * sizeof *nodes);
  for (size_t x = 0; x < spans * spacing; x++) {
    float *left = nodes + x / spacing * MR_ORIENTATIONS, *right = left + MR_ORIENTATIONS;
    float rightward = (float)(x % spacing) / (float)spacing;
    size_t bin = (size_t)angle[x], next = (bin + 1) % MR_ORIENTATIONS;
    float to_next = magnitude[x] * (angle[x] - (float)bin), to_bin = magnitude[x] - to_next;
    left[bin] += to_bin * (1 - rightward);
    left[next] += to_next * (1 - rightward);
    right[bin] += to_bin * rightward;
    right[next] += to_next * rightward;
  }
}

static void pack_sift(const float *cells, size_t across, size_t down, float scale, uint8_t *out) {
  for (size_t y = 0; y < MR_CELLS_ACROSS; y++)
    for (size_t x = 0; x < MR_CELLS_ACROSS; x++)
      for (size_t bin = 0; bin < MR_ORIENTATIONS; bin++)
        *out++ = (uint8_t)(scale * cells[y * down + x * across + bin] + 0.5F);
}

const mr_describe_kernels mr_describe_plain = {
    .mix_colours = mix_colours,
    .weighted_sum = weighted_sum,
    .gradient = mr_gradient_loop,
    .gradient_products = mr_gradient_products_loop,
    .bin_sift = bin_sift,
    .pool_orientations = pool_orientations,
    .pack_sift = pack_sift,
};

const mr_describe_kernels *mr_pick_describe_kernels(void) {
  return MR_PICK_AVX2(&mr_describe_avx2, &mr_describe_plain);
}
