/* xy / (x + y) = 1 / (1/x + 1/y), so reciprocals are taken once for each value, and four terms are
 * put over a common denominator to share one division. The lanes of a vector are rows of b: a row
 * of a then visits only its bins that are not zero, and no lanes need summing. */
#include <immintrin.h>
#include <string.h>

#include "base/cpu.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "kernel/chi2.h"

enum { BINS = MR_CHI2_BINS, TERMS = MR_CHI2_TERMS, VECTORS = MR_CHI2_LANES / 8 };

/* Reciprocals are scaled into [2^-30, 2^30], so that a product of four is a normal float. */
#define LOWEST 0x1p-30F
#define HIGHEST 0x1p30F

static inline __m256 load_whole(const void *row, mr_type type, size_t bin, float unit) {
  if (type == MR_F32) return _mm256_loadu_ps((const float *)row + bin);
  __m256i codes = _mm256_cvtepu8_epi32(_mm_loadu_si64((const uint8_t *)row + bin));
  return _mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_madd_epi16(codes, codes)), _mm256_set1_ps(unit));
}

static __m256 load_end(const void *row, mr_type type, size_t bin, size_t cols, float unit) {
  float padded[8] = {0};
  memcpy(padded, (const char *)row + bin * mr_type_size(type), (cols - bin) * mr_type_size(type));
  return load_whole(padded, type, 0, unit);
}

/* Eight values from `bin` on, zero beyond the row's end. */
static inline __m256 load(const void *row, mr_type type, size_t bin, size_t cols, float unit) {
  return bin + 8 <= cols ? load_whole(row, type, bin, unit) : load_end(row, type, bin, cols, unit);
}

static inline __m256 add_terms(__m256 sum, __m256 x, __m256 y) {
  __m256 difference = _mm256_sub_ps(x, y);
  __m256 total = _mm256_add_ps(_mm256_add_ps(x, y), _mm256_set1_ps(FLT_MIN));
  return _mm256_fmadd_ps(difference, _mm256_div_ps(difference, total), sum);
}

static inline __attribute__((always_inline)) float direct(const float *x, const void *y,
                                                          mr_type type, size_t cols, float unit) {
  __m256d total = _mm256_setzero_pd();
  for (size_t bin = 0; bin < cols;) {
    __m256 even = _mm256_setzero_ps(), odd = even;
    size_t end = mr_min(bin + 1024, cols);
    for (; bin + 16 <= end; bin += 16) {
      __builtin_prefetch((const char *)y + (cols + bin) * (type == MR_F32 ? sizeof(float) : 1), 0,
                         2); /* the next row */
      even = add_terms(even, _mm256_loadu_ps(x + bin), load_whole(y, type, bin, unit));
      odd = add_terms(odd, _mm256_loadu_ps(x + bin + 8), load_whole(y, type, bin + 8, unit));
    }
    for (; bin < end; bin += 8)
      even = add_terms(even, load(x, MR_F32, bin, cols, 1), load(y, type, bin, cols, unit));
    even = _mm256_add_ps(even, odd);
    __m128 half = _mm_add_ps(_mm256_castps256_ps128(even), _mm256_extractf128_ps(even, 1));
    total = _mm256_add_pd(total, _mm256_cvtps_pd(half));
  }
  return (float)(total[0] + total[1] + total[2] + total[3]);
}

float mr_chi2_direct_avx2(const float *x, mr_matrix m, size_t row, float unit) {
  return m.type == MR_F32 ? direct(x, mr_row(m, row), MR_F32, m.cols, unit)
                          : direct(x, mr_row(m, row), MR_ROOT8, m.cols, unit);
}

int32_t mr_sum_squares_avx2(const uint8_t *codes, size_t count) {
  return mr_sum_squares(codes, count);
}

static inline __m256 reciprocals_of(__m256 values, float scale) {
  __m256 reciprocals = _mm256_div_ps(_mm256_set1_ps(scale), values);
  const __m256 sign = _mm256_set1_ps(-0.0F); /* of a negative zero */
  return _mm256_min_ps(_mm256_andnot_ps(sign, reciprocals), _mm256_set1_ps(HIGHEST));
}

static void gather_row(mr_histograms a, size_t i, size_t first, size_t bins, float scale,
                       mr_sparse_row *out) {
  const void *row = mr_row(a.values, i);
  size_t count = 0;
  for (size_t bin = 0; bin < bins; bin += 8) {
    __m256 values = load(row, a.values.type, first + bin, a.values.cols, a.summaries[i].unit);
    __m256i present = _mm256_castps_si256(_mm256_cmp_ps(values, _mm256_setzero_ps(), _CMP_GT_OQ));
    /* Each float lane gives four mask bits, which select its number from a list of nibbles. */
    uint32_t mask = (uint32_t)_mm256_movemask_epi8(present);
    __m256i lanes = _mm256_srlv_epi32(_mm256_set1_epi32((int)_pext_u32(0x76543210, mask)),
                                      _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    lanes = _mm256_and_si256(lanes, _mm256_set1_epi32(7));
    _mm256_storeu_ps(out->reciprocals + count,
                     _mm256_permutevar8x32_ps(reciprocals_of(values, scale), lanes));
    __m128i numbers =
        _mm_packs_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    numbers = _mm_add_epi16(numbers, _mm_set1_epi16((short)bin));
    _mm_storeu_si128((__m128i *)(out->offsets + count),
                     _mm_mullo_epi16(numbers, _mm_set1_epi16(MR_CHI2_LANES)));
    count += __builtin_popcount(mask) / 4;
  }
  _mm_storeu_ps(out->reciprocals + count, _mm_set1_ps(HIGHEST));
  memset(out->offsets + count, 0, TERMS * sizeof *out->offsets);
  out->count = count;
}

static inline void transpose_and_store(const __m256 rows[8], float *out) {
  __m256 pairs[8], quads[8];
  for (size_t i = 0; i < 8; i += 2) {
    pairs[i] = _mm256_unpacklo_ps(rows[i], rows[i + 1]);
    pairs[i + 1] = _mm256_unpackhi_ps(rows[i], rows[i + 1]);
  }
  for (size_t i = 0; i < 8; i += 4)
    for (size_t k = 0; k < 2; k++) {
      quads[i + 2 * k] = _mm256_shuffle_ps(pairs[i + k], pairs[i + k + 2], 0x44);
      quads[i + 2 * k + 1] = _mm256_shuffle_ps(pairs[i + k], pairs[i + k + 2], 0xee);
    }
  for (size_t i = 0; i < 4; i++) {
    _mm256_store_ps(out + i * MR_CHI2_LANES, _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20));
    _mm256_store_ps(out + (i + 4) * MR_CHI2_LANES,
                    _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31));
  }
}

/* panel[bin][lane] = the reciprocal in row first_row + lane; the last row fills spare lanes. */
static void pack_panel(mr_histograms b, size_t first_row, size_t first, size_t bins, float scale,
                       float *panel) {
  size_t row_bytes = mr_row_bytes(b.values);
  for (size_t lane = 0; lane < MR_CHI2_LANES; lane += 8) {
    const char *rows[8];
    float units[8];
    for (size_t k = 0; k < 8; k++) {
      size_t row = mr_min(first_row + lane + k, b.values.rows - 1);
      rows[k] = (const char *)b.values.data + row * row_bytes;
      units[k] = b.summaries[row].unit;
    }
    for (size_t bin = 0; bin < bins; bin += 8) {
      __m256 block[8];
      for (size_t k = 0; k < 8; k++)
        block[k] = reciprocals_of(
            load(rows[k], b.values.type, first + bin, b.values.cols, units[k]), scale);
      transpose_and_store(block, panel + bin * MR_CHI2_LANES + lane);
    }
  }
}

static inline void add_row(const mr_sparse_row *row, const float *panel, float scale, float *out) {
  __m256 sums[VECTORS] = {0};
  for (size_t i = 0; i < row->count; i += TERMS) {
    __m256 u[TERMS];
    const __m256 *v[TERMS];
    for (size_t k = 0; k < TERMS; k++) {
      u[k] = _mm256_set1_ps(row->reciprocals[i + k]);
      v[k] = (const __m256 *)(panel + row->offsets[i + k]);
    }
    for (size_t lane = 0; lane < VECTORS; lane++) {
      __m256 first = _mm256_add_ps(u[0], v[0][lane]), second = _mm256_add_ps(u[1], v[1][lane]);
      __m256 above = _mm256_add_ps(first, second), below = _mm256_mul_ps(first, second);
      for (size_t k = 2; k < TERMS; k++) {
        __m256 next = _mm256_add_ps(u[k], v[k][lane]);
        above = _mm256_fmadd_ps(above, next, below);
        below = _mm256_mul_ps(below, next);
      }
      sums[lane] = _mm256_add_ps(sums[lane], _mm256_div_ps(above, below));
    }
  }
  for (size_t lane = 0; lane < VECTORS; lane++, out += 8)
    _mm256_store_ps(out, _mm256_fmadd_ps(sums[lane], _mm256_set1_ps(scale), _mm256_load_ps(out)));
}

mr_status mr_harmonic_sums_avx2(mr_histograms a, mr_histograms b, float largest, bool upper,
                                float *sums) {
  size_t cols = a.values.cols, stride = mr_round_up(b.values.rows, MR_CHI2_LANES);
  MR_SCOPED mr_sparse_row *rows = mr_allocate(a.values.rows, sizeof *rows);
  MR_SCOPED float *panel = mr_allocate(BINS * MR_CHI2_LANES, sizeof *panel);
  if (!rows || !panel) return mr_out_of_memory();
  bool wide = mr_cpu_has(MR_CPU_VNNI);
  float scale = fmaxf(largest * LOWEST, FLT_MIN);
  for (size_t first = 0; first < cols; first += BINS) {
    MR_TRY(mr_check_interrupt());
    size_t bins = mr_min(BINS, cols - first);
    for (size_t i = 0; i < a.values.rows; i++) gather_row(a, i, first, bins, scale, &rows[i]);
    for (size_t j = 0; j < b.values.rows; j += MR_CHI2_LANES) {
      pack_panel(b, j, first, bins, scale, panel);
      size_t end = upper ? mr_min(j + MR_CHI2_LANES, a.values.rows) : a.values.rows;
      for (size_t i = 0; i < end; i++)
        (wide ? mr_add_harmonic_vnni : add_row)(&rows[i], panel, scale, sums + i * stride + j);
    }
  }
  return MR_OK;
}
