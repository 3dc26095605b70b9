/* The inner loops of the local descriptors. kernels.c is the reference. */
#ifndef MR_DESCRIBE_KERNELS_H
#define MR_DESCRIBE_KERNELS_H

#include <stddef.h>
#include <stdint.h>

enum { MR_ORIENTATIONS = 8, MR_CELLS_ACROSS = 4, MR_SIFT_SIZE = 128 };

/* Kernels may read MR_WINDOW_OVERRUN values past the end of a window's row. */
enum { MR_WIDEST_WINDOW = 56, MR_WINDOW_OVERRUN = 8 };

typedef struct {
  float start; /* of the first pixel, relative to the point */
  size_t count;
  float weights[MR_WIDEST_WINDOW]; /* 0 past `count` */
} mr_window_axis;

/* The gradients around a point. A pixel's weight is the product of its two axes' weights. */
typedef struct {
  const float *magnitude, *angle;
  size_t stride;
  mr_window_axis x, y;
} mr_window;

typedef struct {
  /* out[i] = weights . rgb[i] */
  void (*mix_colours)(const uint8_t *rgb, size_t count, const int16_t weights[3], float *out);

  /* out[i] = sum over k of weights[k] * rows[k][i] */
  void (*weighted_sum)(const float *const *rows, const float *weights, size_t terms, size_t count,
                       float *out);

  /* See mr_gradient_row. */
  void (*gradient)(const float *above, const float *row, const float *below, size_t width,
                   float *magnitude, float *angle);

  /* With (dx, dy) = unit times the difference of the two neighbours: dx dx, dx dy and dy dy. */
  void (*gradient_products)(const float *above, const float *row, const float *below, size_t width,
                            float unit, float *xx, float *xy, float *yy);

  /* Shares each weighted magnitude among the 2 x 2 x 2 nearest of SIFT's bins. (cosine, sine) is
   * the direction of the descriptor's x axis, divided by the size of a cell. */
  void (*bin_sift)(const mr_window *window, float cosine, float sine, float bins[MR_SIFT_SIZE]);

  /* Shares each of `spans * spacing` magnitudes between its two nearest orientations and its two
   * nearest nodes, which stand `spacing` pixels apart. Writes spans + 1 nodes of 8 sums. */
  void (*pool_orientations)(const float *magnitude, const float *angle, size_t spans,
                            size_t spacing, float *nodes);

  /* Rounds scale * cells to bytes. The 4 x 4 cells of 8 values stand the given strides apart. */
  void (*pack_sift)(const float *cells, size_t across, size_t down, float scale, uint8_t *out);
} mr_describe_kernels;

extern const mr_describe_kernels mr_describe_plain, mr_describe_avx2;

const mr_describe_kernels *mr_pick_describe_kernels(void);

#endif
