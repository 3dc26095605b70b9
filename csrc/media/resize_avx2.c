/* No fused multiply-add: the pixels are those of the plain code, bit for bit. */
#include <immintrin.h>
#include <string.h>

#include "media/resize.h"

static __m256 load_bytes(const uint8_t *bytes) {
  return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes)));
}

void mr_blend_rows_avx2(const uint8_t *rows, size_t stride, const float *weights, size_t taps,
                        size_t count, float *out) {
  size_t i = 0;
  for (; i + 16 <= count; i += 16) {
    __m256 low = _mm256_setzero_ps(), high = low;
    for (size_t t = 0; t < taps; t++) {
      __m256 weight = _mm256_set1_ps(weights[t]);
      low = _mm256_add_ps(low, _mm256_mul_ps(weight, load_bytes(rows + t * stride + i)));
      high = _mm256_add_ps(high, _mm256_mul_ps(weight, load_bytes(rows + t * stride + i + 8)));
    }
    _mm256_storeu_ps(out + i, low);
    _mm256_storeu_ps(out + i + 8, high);
  }
  mr_blend_rows_plain(rows + i, stride, weights, taps, count - i, out + i);
}

void mr_blend_pixels_avx2(const float *row, const mr_filter *filter, size_t width, uint8_t *out) {
  size_t taps = filter->taps;
  for (size_t x = 0; x < width; x++) {
    const float *pixels = row + filter->first[x] * 3, *weights = filter->weights + x * taps;
    __m128 sum = _mm_setzero_ps();
    for (size_t t = 0; t < taps; t++)
      sum = _mm_add_ps(sum, _mm_mul_ps(_mm_set1_ps(weights[t]), _mm_loadu_ps(pixels + t * 3)));
    __m128i whole = _mm_cvtps_epi32(sum), words = _mm_packs_epi32(whole, whole);
    int packed = _mm_cvtsi128_si32(_mm_packus_epi16(words, words));
    memcpy(out + x * 3, &packed, 3);
  }
}
