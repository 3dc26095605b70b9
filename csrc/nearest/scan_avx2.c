#include <immintrin.h>

#include "nearest/scan.h"

enum { LANES = 16, ROWS = 4, PREFETCH_BYTES = 2048 };

void mr_scan_avx2(const int8_t *codes, size_t rows, size_t dims, const int16_t *query,
                  int32_t *nearest) {
  size_t row = 0, whole = dims - dims % LANES;
  for (; row + ROWS <= rows; row += ROWS, codes += ROWS * dims) {
    __m256i sums[ROWS] = {0};
    for (size_t i = 0; i < whole; i += LANES) {
      __builtin_prefetch(codes + PREFETCH_BYTES + ROWS * (dims + i));
      __m256i wanted = _mm256_loadu_si256((const __m256i *)(query + i));
#pragma GCC unroll 4
      for (size_t r = 0; r < ROWS; r++) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(codes + r * dims + i));
        __m256i difference = _mm256_sub_epi16(_mm256_cvtepi8_epi16(bytes), wanted);
        sums[r] = _mm256_add_epi32(sums[r], _mm256_madd_epi16(difference, difference));
      }
    }
    __m256i halves =
        _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
    __m128i totals =
        _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
    for (size_t i = whole; i < dims; i++) {
      const int8_t *at = codes + i;
      __m128i column = _mm_setr_epi32(at[0], at[dims], at[2 * dims], at[3 * dims]);
      __m128i difference = _mm_sub_epi32(column, _mm_set1_epi32(query[i]));
      totals = _mm_add_epi32(totals, _mm_mullo_epi32(difference, difference));
    }
    __m128i *best = (__m128i *)(nearest + row);
    _mm_storeu_si128(best, _mm_min_epi32(_mm_loadu_si128(best), totals));
  }
  mr_scan_plain(codes, rows - row, dims, query, nearest + row);
}
