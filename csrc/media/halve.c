#include "media/halve.h"

#include "base/cpu.h"
#include "base/memory.h"

static size_t halve_vectors(const void *upper, const void *lower, size_t count, int depth,
                            uint8_t *out) {
#ifdef __x86_64__
  if (mr_cpu_has(MR_CPU_AVX2))
    return depth > 8 ? mr_halve_words_avx2(upper, lower, count, depth, out)
                     : mr_halve_bytes_avx2(upper, lower, count, out);
#endif
  (void)upper, (void)lower, (void)count, (void)depth, (void)out;
  return 0;
}

static unsigned sample(const void *row, size_t x, int depth) {
  return depth > 8 ? ((const uint16_t *)row)[x] : ((const uint8_t *)row)[x];
}

void mr_halve(mr_plane from, int depth, mr_plane to) {
  size_t step = from.height == to.height ? 1 : 2;
  int shift = depth - 6;
  for (size_t y = 0; y < to.height; y++) {
    const uint8_t *upper = from.data + (ptrdiff_t)(y * step) * from.stride;
    const uint8_t *lower =
        y * step + step <= from.height && step == 2 ? upper + from.stride : upper;
    uint8_t *out = to.data + (ptrdiff_t)y * to.stride;
    for (size_t x = halve_vectors(upper, lower, from.width / 2, depth, out); x < to.width; x++) {
      size_t left = 2 * x, right = mr_min(left + 1, from.width - 1);
      unsigned sum = sample(upper, left, depth) + sample(upper, right, depth) +
                     sample(lower, left, depth) + sample(lower, right, depth);
      out[x] = (uint8_t)mr_min((sum + (1U << (shift - 1))) >> shift, 255);
    }
  }
}
