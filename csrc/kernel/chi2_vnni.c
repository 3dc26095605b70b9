/* Chi-square's inner loops at 16 lanes, where a reciprocal is quicker than a division. */
#include <immintrin.h>

#include "base/memory.h"
#include "kernel/chi2.h"

enum { LANES = 16, STRIP = 2048 /* values summed in single precision */ };

static inline __m512 load(const void *row, mr_type type, size_t bin, __mmask16 present) {
  if (type == MR_F32) return _mm512_maskz_loadu_ps(present, (const float *)row + bin);
  __m512i codes = _mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8(present, (const uint8_t *)row + bin));
  return _mm512_cvtepi32_ps(_mm512_madd_epi16(codes, codes));
}

/* Nothing cancels here, so the reciprocal's relative error, 2^-14 at most, is also the sum's. That
 * is far below the rounding of root8. Floats wait on memory, and so have time to divide. */
static inline __m512 add_terms(__m512 sum, __m512 x, __m512 y, mr_type type, __m512 unit) {
  y = _mm512_mul_ps(y, unit);
  __m512 difference = _mm512_sub_ps(x, y);
  __m512 total = _mm512_add_ps(_mm512_add_ps(x, _mm512_set1_ps(FLT_MIN)), y);
  __m512 quotient = type == MR_F32 ? _mm512_div_ps(difference, total)
                                   : _mm512_mul_ps(difference, _mm512_rcp14_ps(total));
  return _mm512_fmadd_ps(difference, quotient, sum);
}

static inline __attribute__((always_inline)) float direct(const float *x, const char *y,
                                                          mr_type type, size_t cols, __m512 unit) {
  size_t size = type == MR_F32 ? sizeof(float) : 1;
  double total = 0;
  for (size_t bin = 0; bin < cols;) {
    __m512 sums[2] = {0};
    size_t end = mr_min(bin + STRIP, cols);
    for (; bin + 2 * LANES <= end; bin += 2 * LANES) {
      __builtin_prefetch(y + (cols + bin) * size, 0, 2); /* the next row */
      for (size_t k = 0; k < 2; k++)
        sums[k] = add_terms(sums[k], _mm512_loadu_ps(x + bin + k * LANES),
                            load(y, type, bin + k * LANES, UINT16_MAX), type, unit);
    }
    for (; bin < end; bin += LANES) {
      __mmask16 present = (1U << mr_min(LANES, end - bin)) - 1;
      sums[0] = add_terms(sums[0], load(x, MR_F32, bin, present), load(y, type, bin, present), type,
                          unit);
    }
    total += _mm512_reduce_add_ps(_mm512_add_ps(sums[0], sums[1]));
  }
  return (float)total;
}

float mr_chi2_direct_vnni(const float *x, mr_matrix m, size_t row, float unit) {
  return m.type == MR_F32 ? direct(x, mr_row(m, row), MR_F32, m.cols, _mm512_set1_ps(1))
                          : direct(x, mr_row(m, row), MR_ROOT8, m.cols, _mm512_set1_ps(unit));
}

/* vpdpbusd multiplies unsigned by signed bytes, and q^2 = q (q - 128) + 128 q. */
int32_t mr_sum_squares_vnni(const uint8_t *codes, size_t count) {
  const __m512i zero = _mm512_setzero_si512();
  __m512i sums = zero;
  size_t whole = count - count % sizeof sums;
  for (size_t i = 0; i < whole; i += sizeof sums) {
    __m512i q = _mm512_loadu_si512(codes + i);
    __m512i part = _mm512_slli_epi32(_mm512_sad_epu8(q, zero), 7);
    part = _mm512_dpbusd_epi32(part, q, _mm512_xor_si512(q, _mm512_set1_epi8(INT8_MIN)));
    sums = _mm512_add_epi32(sums, part);
  }
  return _mm512_reduce_add_epi32(sums) + mr_sum_squares(codes + whole, count - whole);
}

void mr_add_harmonic_vnni(const mr_sparse_row *row, const float *panel, float scale, float *out) {
  enum { VECTORS = MR_CHI2_LANES / LANES };
  __m512 sums[VECTORS] = {0};
  for (size_t i = 0; i < row->count; i += MR_CHI2_TERMS)
    for (size_t lane = 0; lane < VECTORS; lane++) {
      __m512 parts[MR_CHI2_TERMS];
      for (size_t k = 0; k < MR_CHI2_TERMS; k++)
        parts[k] = _mm512_add_ps(_mm512_set1_ps(row->reciprocals[i + k]),
                                 _mm512_load_ps(panel + row->offsets[i + k] + lane * LANES));
      __m512 above = _mm512_add_ps(parts[0], parts[1]), below = _mm512_mul_ps(parts[0], parts[1]);
      for (size_t k = 2; k < MR_CHI2_TERMS; k++) {
        above = _mm512_fmadd_ps(above, parts[k], below);
        below = _mm512_mul_ps(below, parts[k]);
      }
      /* One step of Newton's method, as these sums are about to cancel. */
      __m512 rough = _mm512_rcp14_ps(below), quotient = _mm512_mul_ps(above, rough);
      sums[lane] =
          _mm512_fmadd_ps(quotient, _mm512_fnmadd_ps(below, rough, _mm512_set1_ps(2)), sums[lane]);
    }
  for (size_t lane = 0; lane < VECTORS; lane++, out += LANES)
    _mm512_store_ps(out, _mm512_fmadd_ps(sums[lane], _mm512_set1_ps(scale), _mm512_load_ps(out)));
}

/* The plain loop, which the compiler vectorises. */
bool mr_to_distances_vnni(float *sums, const double *totals, size_t count, double own_total,
                          double too_small) {
  return mr_to_distances(sums, totals, count, own_total, too_small);
}
