#include <immintrin.h>

#include "describe/kernels.h"
#include "describe/pixel_loops.h"

static void mix_colours(const uint8_t *rgb, size_t count, const int16_t weights[3], float *out) {
  const __m256i spread = _mm256_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1, //
                                          4, 5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1);
  const __m256i bytes =
      _mm256_set1_epi32((uint8_t)weights[0] | (uint8_t)weights[1] << 8 | (uint8_t)weights[2] << 16);
  size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    __m256i pixels =
        _mm256_loadu2_m128i((const __m128i_u *)(rgb + 3 * i + 8), (const __m128i_u *)(rgb + 3 * i));
    __m256i pairs = _mm256_maddubs_epi16(_mm256_shuffle_epi8(pixels, spread), bytes);
    _mm256_storeu_ps(out + i, _mm256_cvtepi32_ps(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1))));
  }
  mr_describe_plain.mix_colours(rgb + 3 * i, count - i, weights, out + i);
}

static inline void sum_vectors(const float *const *rows, const float *weights, size_t terms,
                               size_t start, size_t vectors, float *out) {
  __m256 sums[8];
  for (size_t v = 0; v < vectors; v++) sums[v] = _mm256_setzero_ps();
  for (size_t k = 0; k < terms; k++) {
    __m256 weight = _mm256_set1_ps(weights[k]);
    for (size_t v = 0; v < vectors; v++)
      sums[v] += weight * _mm256_loadu_ps(rows[k] + start + 8 * v);
  }
  for (size_t v = 0; v < vectors; v++) _mm256_storeu_ps(out + start + 8 * v, sums[v]);
}

/* Not fused, so that keypoints, which are maxima of filtered images, equal the reference's. */
static void weighted_sum(const float *const *rows, const float *weights, size_t terms, size_t count,
                         float *out) {
  if (count < 8) {
    mr_describe_plain.weighted_sum(rows, weights, terms, count, out);
    return;
  }
  size_t i = 0;
  for (; i + 64 <= count; i += 64) sum_vectors(rows, weights, terms, i, 8, out);
  for (; i + 32 <= count; i += 32) sum_vectors(rows, weights, terms, i, 4, out);
  for (; i + 8 <= count; i += 8) sum_vectors(rows, weights, terms, i, 1, out);
  if (i < count) sum_vectors(rows, weights, terms, count - 8, 1, out);
}

static inline __m256 absolute(__m256 v) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), v); }

static inline void transpose(__m256 v[8]) {
  __m256 pairs[8], quads[8];
  for (size_t i = 0; i < 8; i += 2) {
    pairs[i] = _mm256_unpacklo_ps(v[i], v[i + 1]);
    pairs[i + 1] = _mm256_unpackhi_ps(v[i], v[i + 1]);
  }
  for (size_t i = 0; i < 4; i++) {
    size_t from = i / 2 * 4 + i % 2;
    quads[2 * i] = _mm256_shuffle_ps(pairs[from], pairs[from + 2], 0x44);
    quads[2 * i + 1] = _mm256_shuffle_ps(pairs[from], pairs[from + 2], 0xEE);
  }
  for (size_t i = 0; i < 4; i++) {
    v[i] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20);
    v[i + 4] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31);
  }
}

/* A box is the space between 2 x 2 x 2 bins. It holds their eight shares in one vector, so that a
 * pixel costs one addition. The outer boxes lie half beyond the descriptor. */
enum { BOXES_ACROSS = MR_CELLS_ACROSS + 1, BOXES = BOXES_ACROSS * BOXES_ACROSS * MR_ORIENTATIONS };

static inline void add_to_boxes(__m256 weight, __m256 down, __m256 across, __m256 angle,
                                __m256 *boxes) {
  __m256 outside = _mm256_max_ps(absolute(down - 2.5F), absolute(across - 2.5F));
  __m256 inside = _mm256_cmp_ps(outside, _mm256_set1_ps(2.5F), _CMP_LT_OQ);
  if (_mm256_testz_ps(inside, inside)) return;
  __m256 top = _mm256_floor_ps(down), left = _mm256_floor_ps(across),
         first = _mm256_floor_ps(angle);
  __m256 place = _mm256_and_ps(inside, (top * (float)BOXES_ACROSS + left) * (float)MR_ORIENTATIONS);
  _Alignas(32) int32_t box[8];
  _mm256_store_si256((__m256i *)box,
                     _mm256_add_epi32(_mm256_cvttps_epi32(place),
                                      _mm256_and_si256(_mm256_cvttps_epi32(first),
                                                       _mm256_set1_epi32(MR_ORIENTATIONS - 1))));
  __m256 shares[8] = {_mm256_and_ps(inside, weight)},
         fractions[] = {angle - first, across - left, down - top};
  for (size_t axis = 0, done = 1; axis < 3; axis++, done *= 2)
    for (size_t i = 0; i < done; i++) {
      shares[done + i] = shares[i] * fractions[axis];
      shares[i] -= shares[done + i];
    }
  transpose(shares);
  for (size_t i = 0; i < 8; i++) boxes[box[i]] += shares[i];
}

static void empty_boxes(__m256 *boxes, float bins[MR_SIFT_SIZE]) {
  const __m256i next_bin = _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6);
  __m256 cells[BOXES_ACROSS + 1][BOXES_ACROSS + 1] = {0};
  for (size_t y = 0; y < BOXES_ACROSS; y++)
    for (size_t x = 0; x < BOXES_ACROSS; x++, boxes += MR_ORIENTATIONS) {
      transpose(boxes);
      for (size_t i = 0; i < 4; i++)
        cells[y + i / 2][x + i % 2] +=
            boxes[2 * i] + _mm256_permutevar8x32_ps(boxes[2 * i + 1], next_bin);
    }
  for (size_t y = 1; y <= MR_CELLS_ACROSS; y++)
    for (size_t x = 1; x <= MR_CELLS_ACROSS; x++, bins += MR_ORIENTATIONS)
      _mm256_storeu_ps(bins, cells[y][x]);
}

static void bin_sift(const mr_window *window, float cosine, float sine, float bins[MR_SIFT_SIZE]) {
  __m256 boxes[BOXES] = {0};
  float turn_back = MR_ORIENTATIONS - mr_eighths(cosine, sine);
  for (size_t y = 0; y < window->y.count; y++) {
    float dy = window->y.start + (float)y;
    __m256 dx = _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7) + window->x.start;
    for (size_t x = 0; x < window->x.count; x += 8, dx += 8) {
      size_t pixel = y * window->stride + x;
      __m256 weight = _mm256_loadu_ps(window->x.weights + x) * window->y.weights[y];
      add_to_boxes(weight * _mm256_loadu_ps(window->magnitude + pixel),
                   (cosine * dy + 2.5F) - sine * dx, cosine * dx + (sine * dy + 2.5F),
                   _mm256_loadu_ps(window->angle + pixel) + turn_back, boxes);
    }
  }
  empty_boxes(boxes, bins);
}

/* One vector holds a pixel's eight orientations. With d = |angle - bin|, a bin's share is
 * max(0, 1 - d, d - 7) = max(0, |d - 4| - 3). */
static void pool_orientations(const float *magnitude, const float *angle, size_t spans,
                              size_t spacing, float *nodes) {
  const __m256 bins = _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7), zero = _mm256_setzero_ps();
  const __m256 per_pixel = _mm256_set1_ps(1 / (float)spacing);
  __m256 carried = zero;
  for (size_t span = 0; span < spans; span++) {
    /* A sum of running sums weighs the span's pixels by spacing, spacing - 1, ..., 1. */
    __m256 sum = zero, ramp = zero;
    for (size_t i = 0; i < spacing; i++) {
      __m256 share = absolute(absolute(_mm256_set1_ps(*angle++) - bins) - 4) - 3;
      sum = _mm256_fmadd_ps(_mm256_max_ps(share, zero), _mm256_set1_ps(*magnitude++), sum);
      ramp += sum;
    }
    __m256 left = ramp * per_pixel;
    _mm256_storeu_ps(nodes + span * MR_ORIENTATIONS, carried + left);
    carried = _mm256_max_ps(sum - left, zero);
  }
  _mm256_storeu_ps(nodes + spans * MR_ORIENTATIONS, carried);
}

static void pack_sift(const float *cells, size_t across, size_t down, float scale, uint8_t *out) {
  const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  for (size_t y = 0; y < MR_CELLS_ACROSS; y++, cells += down, out += 32) {
    __m256i cell[MR_CELLS_ACROSS];
    for (size_t x = 0; x < MR_CELLS_ACROSS; x++)
      cell[x] = _mm256_cvtps_epi32(_mm256_loadu_ps(cells + x * across) * scale);
    __m256i bytes = _mm256_packus_epi16(_mm256_packs_epi32(cell[0], cell[1]),
                                        _mm256_packs_epi32(cell[2], cell[3]));
    _mm256_storeu_si256((__m256i_u *)out, _mm256_permutevar8x32_epi32(bytes, order));
  }
}

const mr_describe_kernels mr_describe_avx2 = {
    .mix_colours = mix_colours,
    .weighted_sum = weighted_sum,
    .gradient = mr_gradient_loop,
    .gradient_products = mr_gradient_products_loop,
    .bin_sift = bin_sift,
    .pool_orientations = pool_orientations,
    .pack_sift = pack_sift,
};
