/* The last vector of a row overlaps the one before, so only very narrow rows leave a remainder. */
#include <immintrin.h>

#include "base/memory.h"
#include "media/halve.h"

static __m256i load(const void *at) { return _mm256_loadu_si256(at); }

static __m128i pack_words(__m256i words) {
  return _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
}

size_t mr_halve_bytes_avx2(const uint8_t *upper, const uint8_t *lower, size_t count, uint8_t *out) {
  if (count < 16) return 0;
  __m256i ones = _mm256_set1_epi8(1), quarter = _mm256_set1_epi16(1 << 13);
  for (size_t next = 0; next < count; next += 16) {
    size_t x = mr_min(next, count - 16);
    __m256i sums = _mm256_add_epi16(_mm256_maddubs_epi16(load(upper + 2 * x), ones),
                                    _mm256_maddubs_epi16(load(lower + 2 * x), ones));
    _mm_storeu_si128((__m128i *)(out + x), pack_words(_mm256_mulhrs_epi16(sums, quarter)));
  }
  return count;
}

static __m256i sum_quads(const uint16_t *upper, const uint16_t *lower) {
  return _mm256_madd_epi16(_mm256_add_epi16(load(upper), load(lower)), _mm256_set1_epi16(1));
}

size_t mr_halve_words_avx2(const uint16_t *upper, const uint16_t *lower, size_t count, int depth,
                           uint8_t *out) {
  if (count < 16 || depth > 12) return 0; /* four samples must sum within 15 bits */
  __m256i scale = _mm256_set1_epi16((short)(1 << (21 - depth)));
  for (size_t next = 0; next < count; next += 16) {
    size_t x = mr_min(next, count - 16);
    __m256i sums = _mm256_packs_epi32(sum_quads(upper + 2 * x, lower + 2 * x),
                                      sum_quads(upper + 2 * x + 16, lower + 2 * x + 16));
    sums = _mm256_permute4x64_epi64(sums, 0xD8);
    _mm_storeu_si128((__m128i *)(out + x), pack_words(_mm256_mulhrs_epi16(sums, scale)));
  }
  return count;
}
