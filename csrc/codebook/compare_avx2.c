/* Distances at 32 products an instruction, summed in 16 bits.
 *
 * The sums wrap, so they give x.c modulo 2^16 and thus D modulo 2^17. That is D itself for unit
 * vectors on the grid. A probe for which this cannot be proved, or which might saturate a pair of
 * products in vpmaddubsw, is `wide` and takes the plain path. */
#include <immintrin.h>

#include "base/memory.h"
#include "codebook/compare.h"

enum { MODULUS = 1 << 17 };

static __m256i widen(const uint8_t *bytes) {
  return _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)bytes));
}

static int32_t sum_lanes(__m256i v) {
  __m128i half = _mm_add_epi32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1));
  half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4e));
  return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xb1)));
}

mr_probe mr_probe_avx2(const mr_codebook *book, const uint8_t *padded) {
  __m256i sums = _mm256_setzero_si256(), squares = sums, to_centre = sums, pair_bounds = sums;
  for (size_t i = 0; i < book->stride; i += MR_ROW_PADDING) {
    __m256i x = widen(padded + i), offset = _mm256_sub_epi16(x, widen(book->centre + i));
    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(x, _mm256_set1_epi16(1)));
    squares = _mm256_add_epi32(squares, _mm256_madd_epi16(x, x));
    to_centre = _mm256_add_epi32(to_centre, _mm256_madd_epi16(offset, offset));
    pair_bounds = _mm256_or_si256(pair_bounds, _mm256_madd_epi16(x, widen(book->spread + i)));
  }
  bool may_saturate = !_mm256_testz_si256(pair_bounds, _mm256_set1_epi32(~INT16_MAX));
  int32_t length = sum_lanes(squares), zero = MR_GRID_SIGNED_ZERO;
  int32_t signed_length = length - 2 * zero * sum_lanes(sums) + zero * zero * (int32_t)book->dims;
  /* D <= |x|^2 + |w|^2 because x.w >= 0, and D <= 2 (|x - o|^2 + |w - o|^2) for any origin o. */
  bool fits = length + book->longest < MODULUS || //
              2 * (signed_length + book->longest_signed) < MODULUS;
  return (mr_probe){padded, (uint32_t)mr_key(sum_lanes(to_centre), 0), may_saturate || !fits};
}

/* In assembly because the compiler, given all 16 registers to fill, reorders and spills. */
#define ACCUMULATE(row)                                                                            \
  __asm__("vpbroadcastd %[four], %%ymm14\n\t"                                                      \
          "vpmaddubsw %[words_low], %%ymm14, %%ymm15\n\t"                                          \
          "vpmaddubsw %[words_high], %%ymm14, %%ymm14\n\t"                                         \
          "vpaddw %%ymm15, %[sum_low], %[sum_low]\n\t"                                             \
          "vpaddw %%ymm14, %[sum_high], %[sum_high]"                                               \
          : [sum_low] "+x"(low##row), [sum_high] "+x"(high##row)                                   \
          : [four] "m"(*(const uint8_t(*)[4])(x##row + i)), [words_low] "x"(words_low),            \
            [words_high] "x"(words_high)                                                           \
          : "xmm14", "xmm15")

#define START(row)                                                                                 \
  const uint8_t *x##row = probes[row].bytes;                                                       \
  __m256i low##row = _mm256_setzero_si256(), high##row = low##row

#define FINISH(row)                                                                                \
  finish(low##row, high##row, terms, probes[row].key_term, keys ? keys + (row)*MR_PANEL : NULL)

static inline __m256i keys_of(__m256i sums, const uint32_t *word_terms, __m256i probe_term) {
  __m256i products = _mm256_madd_epi16(sums, _mm256_set1_epi16(-2 * MR_PANEL));
  __m256i terms = _mm256_add_epi32(probe_term, _mm256_load_si256((const __m256i *)word_terms));
  return _mm256_and_si256(_mm256_add_epi32(products, terms),
                          _mm256_set1_epi32(MODULUS * MR_PANEL - 1));
}

/* Stores a probe's 16 keys, and returns 8 among which is the lowest. */
static inline __m256i finish(__m256i low, __m256i high, const uint32_t *word_terms,
                             uint32_t probe_term, int32_t *keys) {
  low = keys_of(low, word_terms, _mm256_set1_epi32((int32_t)probe_term));
  high = keys_of(high, word_terms + 8, _mm256_set1_epi32((int32_t)probe_term));
  if (keys) {
    _mm256_storeu_si256((__m256i *)keys, low);
    _mm256_storeu_si256((__m256i *)(keys + 8), high);
  }
  return _mm256_min_epi32(low, high);
}

static inline __m256i fold_32(__m256i a, __m256i b) {
  return _mm256_min_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
}

static inline __m256i fold_64(__m256i a, __m256i b) {
  return _mm256_min_epi32(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
}

static inline __attribute__((always_inline)) void compare_tile(const mr_codebook *book,
                                                               size_t panel, const mr_probe *probes,
                                                               int32_t *keys, int32_t *least) {
  size_t start = book->first_varying, end = book->end_varying;
  const __m256i *words =
      (const __m256i *)(book->centred + (panel * book->stride + start) * MR_PANEL);
  START(0);
  START(1);
  START(2);
  START(3);
  START(4);
  START(5);
  for (size_t first = start; first < end; first += MR_ROW_PADDING)
#pragma GCC unroll 4
    for (size_t i = first; i < first + MR_ROW_PADDING; i += 4, words += 2) {
      __m256i words_low = words[0], words_high = words[1];
      ACCUMULATE(0);
      ACCUMULATE(1);
      ACCUMULATE(2);
      ACCUMULATE(3);
      ACCUMULATE(4);
      ACCUMULATE(5);
    }
  const uint32_t *terms = book->key_terms + panel * MR_PANEL;
  __m256i first_four = fold_64(fold_32(FINISH(0), FINISH(1)), fold_32(FINISH(2), FINISH(3)));
  __m256i last_two = fold_32(FINISH(4), FINISH(5));
  last_two = fold_64(last_two, last_two);
  _mm256_storeu_si256((__m256i *)least,
                      _mm256_min_epi32(_mm256_blend_epi32(first_four, last_two, 0xf0),
                                       _mm256_permute2x128_si256(first_four, last_two, 0x21)));
}

void mr_compare_avx2(const mr_codebook *book, size_t panel, const mr_probe *probes, size_t count,
                     int32_t *keys, int32_t *least) {
  if ((panel + 1) * MR_PANEL > book->words) {
    mr_compare_plain(book, panel, probes, count, keys, least);
    return;
  }
  for (size_t first = 0; first < count; first += MR_TILE) {
    size_t rows = mr_min(MR_TILE, count - first);
    const mr_probe *tile = probes + first;
    int32_t *tile_keys = keys ? keys + first * MR_PANEL : NULL;
    mr_probe filled[MR_TILE];
    if (rows < MR_TILE) {
      for (size_t i = 0; i < MR_TILE; i++) filled[i] = tile[mr_min(i, rows - 1)];
      tile = filled;
    }
    compare_tile(book, panel, tile, tile_keys, least + first);
    uint32_t wide = 0;
    for (size_t i = 0; i < MR_TILE; i++) wide |= tile[i].wide;
    for (size_t i = 0; wide && i < rows; i++)
      if (tile[i].wide)
        mr_compare_plain(book, panel, tile + i, 1, keys ? tile_keys + i * MR_PANEL : NULL,
                         least + first + i);
  }
}
