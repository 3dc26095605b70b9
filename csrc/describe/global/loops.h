/* The inner loops of the global descriptors; loop_bodies.h defines them. */
#ifndef MR_DESCRIBE_LOOPS_H
#define MR_DESCRIBE_LOOPS_H

#include <stddef.h>
#include <stdint.h>

enum { MR_HSV_BINS = 166, MR_EDGE_BINS = 64, MR_CORRELOGRAM_RADIUS = 8, MR_BYTE_BLOCK = 64 };

/* Loops that read neighbours take a pointer into a bordered picture with rows `stride` apart. */
typedef struct {
  void (*luma)(const uint8_t *rgb, size_t count, uint8_t *out);
  void (*hsv_bins)(const uint8_t *rgb, size_t count, uint8_t *out);

  /* In place, from linear red, green and blue. */
  void (*lab)(float *red_to_l, float *green_to_a, float *blue_to_b, size_t count);

  /* 8 * direction + strength of the Sobel gradient. */
  void (*edge_bins)(const uint8_t *luma, ptrdiff_t stride, size_t count, uint8_t *out);

  /* A bit for each of the 8 neighbours, going round, that is brighter than the pixel. */
  void (*binary_patterns)(const uint8_t *luma, ptrdiff_t stride, size_t count, uint8_t *out);

  /* For MR_BYTE_BLOCK pixels, the equal values within MR_CORRELOGRAM_RADIUS, but for their own. */
  void (*count_alike)(const uint8_t *bins, ptrdiff_t stride, uint16_t *out);

  /* Adds each value, its square and its cube to three rows of `count` sums. */
  void (*add_powers)(const float *values, size_t count, double *sums);
} mr_global_loops;

extern const mr_global_loops mr_global_plain, mr_global_avx2;

const mr_global_loops *mr_pick_global_loops(void);

#endif
