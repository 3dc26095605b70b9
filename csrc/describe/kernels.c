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
    .pool_orientations = pool_orientations,
    .pack_sift = pack_sift,
};

const mr_describe_kernels *mr_pick_describe_kernels(void) {
  return MR_PICK_AVX2(&mr_describe_avx2, &mr_describe_plain);
}
