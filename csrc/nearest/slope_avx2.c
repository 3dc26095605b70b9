#include <immintrin.h>

#include "nearest/slope.h"

enum { LANES = 32, ROWS = 4, PREFETCH_BYTES = 2048 };

static inline __m256i add_products(__m256i sums, __m256i magnitudes, __m256i signed_bytes) {
  __m256i pairs = _mm256_maddubs_epi16(magnitudes, signed_bytes); /* 2 * 127^2 fits 16 bits */
  return _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

static inline void store_totals(const __m256i sums[ROWS], int32_t *out) {
  __m256i halves =
      _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
  _mm_storeu_si128((__m128i *)out, _mm_add_epi32(_mm256_castsi256_si128(halves),
                                                 _mm256_extracti128_si256(halves, 1)));
}

void mr_slope_avx2(const int8_t *codes, size_t rows, size_t dims, const int8_t *slope,
                   int32_t *dots, int32_t *norms) {
  size_t row = 0, whole = dims - dims % LANES;
  for (; row + ROWS <= rows; row += ROWS, codes += ROWS * dims) {
    __m256i dot_sums[ROWS] = {0}, norm_sums[ROWS] = {0};
    for (size_t i = 0; i < whole; i += LANES) {
      __builtin_prefetch(codes + PREFETCH_BYTES + ROWS * (dims + i));
      __builtin_prefetch(codes + PREFETCH_BYTES + ROWS * (dims + i) + 64);
      __m256i weights = _mm256_loadu_si256((const __m256i *)(slope + i));
#pragma GCC unroll 4
      for (size_t r = 0; r < ROWS; r++) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(codes + r * dims + i));
        __m256i magnitudes = _mm256_abs_epi8(bytes);
        dot_sums[r] = add_products(dot_sums[r], magnitudes, _mm256_sign_epi8(weights, bytes));
        norm_sums[r] = add_products(norm_sums[r], magnitudes, magnitudes);
      }
    }
    store_totals(dot_sums, dots + row);
    store_totals(norm_sums, norms + row);
    for (size_t r = 0; r < ROWS && whole < dims; r++) {
      int32_t dot, norm;
      mr_slope_plain(codes + r * dims + whole, 1, dims - whole, slope + whole, &dot, &norm);
      dots[row + r] += dot;
      norms[row + r] += norm;
    }
  }
  mr_slope_plain(codes, rows - row, dims, slope, dots + row, norms + row);
}
