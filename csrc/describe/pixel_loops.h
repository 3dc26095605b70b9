/* Loops that the compiler vectorises well. The plain and the tuned kernel tables each compile
 * them for their own instructions, with the same results. */
#ifndef MR_DESCRIBE_PIXEL_LOOPS_H
#define MR_DESCRIBE_PIXEL_LOOPS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* atan2(dy, dx) in eighths of a turn, in [0, 8), to within 0.0002. */
static inline float mr_eighths(float dx, float dy) {
  float across = fabsf(dx), down = fabsf(dy);
  float ratio = (across < down ? across : down) / ((across > down ? across : down) + 1e-30F);
  float square = ratio * ratio;
  float angle = ratio * (1.27224F + square * (-0.40894F + square * (0.18623F - square * 0.04953F)));
  angle = down > across ? 2 - angle : angle;
  angle = dx < 0 ? 4 - angle : angle;
  angle = dy < 0 ? 8 - angle : angle;
  return angle < 8 ? angle : 0;
}

static inline void mr_polar(float twice_dx, float twice_dy, float *magnitude, float *angle) {
  *magnitude = 0.5F * sqrtf(twice_dx * twice_dx + twice_dy * twice_dy);
  *angle = mr_eighths(twice_dx, twice_dy);
}

static inline void mr_gradient_loop(const float *above, const float *row, const float *below,
                                    size_t width, float *restrict magnitude,
                                    float *restrict angle) {
  size_t last = width - 1, inward = width > 1;
  mr_polar(row[inward] - row[0], below[0] - above[0], magnitude, angle);
  for (size_t x = 1; x < last; x++)
    mr_polar(row[x + 1] - row[x - 1], below[x] - above[x], magnitude + x, angle + x);
  mr_polar(row[last] - row[last - inward], below[last] - above[last], magnitude + last,
           angle + last);
}

static inline void mr_outer_product(float dx, float dy, float *xx, float *xy, float *yy) {
  *xx = dx * dx;
  *xy = dx * dy;
  *yy = dy * dy;
}

static inline void mr_gradient_products_loop(const float *above, const float *row,
                                             const float *below, size_t width, float unit,
                                             float *restrict xx, float *restrict xy,
                                             float *restrict yy) {
  size_t last = width - 1, inward = width > 1;
  mr_outer_product(unit * (row[inward] - row[0]), unit * (below[0] - above[0]), xx, xy, yy);
  for (size_t x = 1; x < last; x++)
    mr_outer_product(unit * (row[x + 1] - row[x - 1]), unit * (below[x] - above[x]), xx + x, xy + x,
                     yy + x);
  mr_outer_product(unit * (row[last] - row[last - inward]), unit * (below[last] - above[last]),
                   xx + last, xy + last, yy + last);
}

#endif
