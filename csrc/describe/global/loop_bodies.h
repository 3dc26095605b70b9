/* Plain loops without branches, which loops.c and loops_avx2.c each compile for their own
 * instructions. Both give the same results. */
#ifndef MR_DESCRIBE_LOOP_BODIES_H
#define MR_DESCRIBE_LOOP_BODIES_H

#include <string.h>

#include "describe/global/loops.h"

/* BT.601 */
static inline void luma(const uint8_t *rgb, size_t count, uint8_t *restrict out) {
  for (size_t i = 0; i < count; i++)
    out[i] = (uint16_t)(77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2] + 128) >> 8;
}

/* 18 hues x 3 saturations x 3 values, then 4 greys for what is too pale or dark to have a hue
 * (Smith and Chang, 1996). Comparisons stand in for divisions, so bins are exact. */
static inline uint8_t hsv_bin(int16_t red, int16_t green, int16_t blue) {
  int16_t high = red > green ? red : green, low = red < green ? red : green;
  high = blue > high ? blue : high;
  low = blue < low ? blue : low;
  int16_t chroma = high - low;
  int16_t lean = high == red ? green - blue : high == green ? blue - red : red - green;
  int16_t hue = high == red ? -3 : high == green ? 3 : 9, thirds = 3 * (lean + chroma);
  for (int16_t k = 1; k <= 6; k++) hue += thirds >= (int16_t)(k * chroma);
  hue = hue < 0 ? hue + 18 : hue;
  int16_t thrice = 3 * chroma, saturation = (thrice >= high) + (thrice >= (int16_t)(2 * high));
  int16_t coloured = 9 * hue + 3 * saturation + (high >= 86) + (high >= 171);
  int16_t grey = 162 + (high >> 6);
  return (((int16_t)(8 * chroma) < high) | (high < 32)) ? grey : coloured;
}

static inline void hsv_bins(const uint8_t *rgb, size_t count, uint8_t *restrict out) {
  for (size_t i = 0; i < count; i++) out[i] = hsv_bin(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}

/* The cube root of CIE Lab, by Newton's method on t^(-1/3) from a guess made in the exponent. */
static inline float lab_curve(float t) {
  float safe = t + 1e-12F, inverse;
  int32_t bits;
  memcpy(&bits, &safe, sizeof bits);
  bits = 0x54A2FA8C - (int32_t)((float)bits * (1 / 3.0F));
  memcpy(&inverse, &bits, sizeof bits);
  for (int round = 0; round < 2; round++)
    inverse *= 4 / 3.0F - (safe * (1 / 3.0F) * inverse) * (inverse * inverse);
  return t > 0.008856F ? t * inverse * inverse : 7.787F * t + 16 / 116.0F;
}

/* sRGB primaries and white. X and Z are written around Y, so that a grey has a = b = 0 exactly. */
static inline void lab(float *restrict red_to_l, float *restrict green_to_a,
                       float *restrict blue_to_b, size_t count) {
  for (size_t i = 0; i < count; i++) {
    float green = green_to_a[i], red = red_to_l[i] - green, blue = blue_to_b[i] - green;
    float x = lab_curve(green + 0.433953F * red + 0.189828F * blue);
    float y = lab_curve(green + 0.212671F * red + 0.072169F * blue);
    float z = lab_curve(green + 0.017758F * red + 0.872766F * blue);
    red_to_l[i] = 116 * y - 16;
    green_to_a[i] = 500 * (x - y);
    blue_to_b[i] = 200 * (y - z);
  }
}

/* Directions are centred on the axes and diagonals. Strengths part at 4, 8, ..., 256, which are
 * slopes of 0.5 to 32 grey levels a pixel. */
static inline uint8_t edge_bin(float dx, float dy) {
  float across = dx < 0 ? -dx : dx, down = dy < 0 ? -dy : dy, square = dx * dx + dy * dy;
  int direction = (down > 0.41421356F * across) + (down > 2.41421356F * across);
  direction = dx < 0 ? 4 - direction : direction;
  direction = dy < 0 ? 8 - direction : direction;
  int32_t bits;
  memcpy(&bits, &square, sizeof bits);
  int strength = ((bits >> 23) - 129) >> 1; /* floor(log4(square)) - 1 */
  return 8 * (direction & 7) + (strength < 0 ? 0 : strength > 7 ? 7 : strength);
}

static inline void edge_bins(const uint8_t *row, ptrdiff_t stride, size_t count,
                             uint8_t *restrict out) {
  const uint8_t *above = row - stride, *below = row + stride;
  for (ptrdiff_t x = 0; x < (ptrdiff_t)count; x++) {
    int16_t falling = below[x + 1] - above[x - 1], rising = above[x + 1] - below[x - 1];
    out[x] = edge_bin((int16_t)(falling + rising + 2 * (row[x + 1] - row[x - 1])),
                      (int16_t)(falling - rising + 2 * (below[x] - above[x])));
  }
}

static inline void binary_patterns(const uint8_t *row, ptrdiff_t stride, size_t count,
                                   uint8_t *restrict out) {
  const ptrdiff_t around[] = {1,  stride + 1,  stride,  stride - 1,
                              -1, -stride - 1, -stride, 1 - stride};
  for (ptrdiff_t x = 0; x < (ptrdiff_t)count; x++) {
    uint8_t pattern = 0;
    for (int bit = 0; bit < 8; bit++) pattern |= row[x + around[bit]] > row[x] ? 1 << bit : 0;
    out[x] = pattern;
  }
}

/* A byte holds the count for half of the window: the pixels after this one, or those before. */
static inline void count_alike(const uint8_t *bins, ptrdiff_t stride, uint16_t *restrict out) {
  uint8_t after[MR_BYTE_BLOCK] = {0}, before[MR_BYTE_BLOCK] = {0};
  for (ptrdiff_t dy = 0; dy <= MR_CORRELOGRAM_RADIUS; dy++)
    for (ptrdiff_t dx = dy ? -MR_CORRELOGRAM_RADIUS : 1; dx <= MR_CORRELOGRAM_RADIUS; dx++) {
      const uint8_t *later = bins + dy * stride + dx, *earlier = bins - dy * stride - dx;
      for (size_t i = 0; i < MR_BYTE_BLOCK; i++) {
        after[i] += later[i] == bins[i];
        before[i] += earlier[i] == bins[i];
      }
    }
  for (size_t i = 0; i < MR_BYTE_BLOCK; i++) out[i] = after[i] + before[i];
}

static inline void add_powers(const float *values, size_t count, double *restrict sums) {
  for (size_t i = 0; i < count; i++) {
    double value = values[i];
    sums[i] += value;
    sums[count + i] += value * value;
    sums[2 * count + i] += value * value * value;
  }
}

#define MR_GLOBAL_LOOPS                                                                            \
  { luma, hsv_bins, lab, edge_bins, binary_patterns, count_alike, add_powers }

#endif
