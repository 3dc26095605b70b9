/* Distances at 64 products an instruction. A panel fills one vector, and the sums have 32 bits, so
 * they are exact for any bytes. */
#include <immintrin.h>

#include "base/memory.h"
#include "codebook/compare.h"

enum { ROWS = 2 * MR_TILE }; /* enough sums to hide the latency of both multipliers */

#define EACH_ROW(row) _Pragma("GCC unroll 12") for (size_t row = 0; (row) < ROWS; (row)++)

static inline __m512i fold_32(__m512i a, __m512i b) {
  return _mm512_min_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
}

/* Lane i of each quarter gets the lowest of keys[i]'s lanes in that quarter. */
static inline __m512i fold_four(const __m512i *keys) {
  __m512i a = fold_32(keys[0], keys[1]), b = fold_32(keys[2], keys[3]);
  return _mm512_min_epi32(_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
}

static inline __m512i fold_quarters(__m512i a, __m512i b) {
  return _mm512_min_epi32(_mm512_shuffle_i32x4(a, b, 0x88), _mm512_shuffle_i32x4(a, b, 0xdd));
}

static inline __attribute__((always_inline)) void compare_tile(const mr_codebook *book,
                                                               size_t panel, const mr_probe *probes,
                                                               size_t rows, int32_t *keys,
                                                               int32_t *least) {
  size_t start = book->first_varying, end = book->end_varying;
  const int8_t *words = book->centred + (panel * book->stride + start) * MR_PANEL;
  const uint8_t *x[ROWS];
  __m512i sums[ROWS];
  EACH_ROW(row) {
    x[row] = probes[row].bytes;
    sums[row] = _mm512_setzero_si512();
  }
  for (size_t i = start; i < end; i += 4, words += 4 * MR_PANEL) {
    __m512i four_of_each = _mm512_load_si512(words);
    /* In assembly because GCC copies each sum twice around the intrinsic. */
    EACH_ROW(row) {
      __asm__("vpdpbusd %2, %1, %0"
              : "+v"(sums[row])
              : "v"(_mm512_broadcastd_epi32(_mm_loadu_si32(x[row] + i))), "v"(four_of_each));
    }
  }
  __mmask16 present = (1U << mr_min(MR_PANEL, book->words - panel * MR_PANEL)) - 1;
  __m512i word_terms = _mm512_load_si512(book->key_terms + panel * MR_PANEL);
  EACH_ROW(row) {
    __m512i terms = _mm512_add_epi32(word_terms, _mm512_set1_epi32((int32_t)probes[row].key_term));
    sums[row] = _mm512_mask_sub_epi32(_mm512_set1_epi32(MR_NO_KEY), present, terms,
                                      _mm512_slli_epi32(sums[row], __builtin_ctz(2 * MR_PANEL)));
    if (keys && row < rows) _mm512_storeu_si512(keys + row * MR_PANEL, sums[row]);
  }
  __m512i last = fold_four(sums + 8);
  __m512i lowest =
      fold_quarters(fold_quarters(fold_four(sums), fold_four(sums + 4)), fold_quarters(last, last));
  _mm512_mask_storeu_epi32(least, (1U << rows) - 1, lowest);
}

void mr_compare_vnni(const mr_codebook *book, size_t panel, const mr_probe *probes, size_t count,
                     int32_t *keys, int32_t *least) {
  size_t first = 0;
  for (; first + ROWS <= count; first += ROWS)
    compare_tile(book, panel, probes + first, ROWS, keys ? keys + first * MR_PANEL : NULL,
                 least + first);
  if (first == count) return;
  mr_probe filled[ROWS];
  for (size_t i = 0; i < ROWS; i++) filled[i] = probes[mr_min(first + i, count - 1)];
  compare_tile(book, panel, filled, count - first, keys ? keys + first * MR_PANEL : NULL,
               least + first);
}
