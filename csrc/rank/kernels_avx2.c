#include <immintrin.h>
#include <math.h>

#include "rank/kernels.h"

#define INLINE static inline __attribute__((always_inline))

/* A comparison's true lanes are all ones, which is a NaN: or-ing them in makes scores absent. */
INLINE __m256d absent(__m256d x, __m256d y) { return _mm256_cmp_pd(x, y, _CMP_UNORD_Q); }
INLINE __m256d is_zero(__m256d x) { return _mm256_cmp_pd(x, _mm256_setzero_pd(), _CMP_EQ_OQ); }

/* The processor's own prefetching stops at each page, and a block of scores is one page. */
INLINE void fetch_next_page(const double *x) { _mm_prefetch((const char *)x + 4096, _MM_HINT_T1); }

/* NaN if either operand is. */
INLINE __m256d apply(mr_operator op, __m256d x, __m256d y) {
  __m256d z, one = _mm256_set1_pd(1);
  switch (op) {
  case MR_ADD:
    return _mm256_add_pd(x, y);
  case MR_SUBTRACT:
    return _mm256_sub_pd(x, y);
  case MR_MULTIPLY:
    return _mm256_mul_pd(x, y);
  case MR_DIVIDE:
    return _mm256_or_pd(_mm256_div_pd(x, y), is_zero(y));
  case MR_MIN:
    z = _mm256_min_pd(x, y);
    break;
  case MR_MAX:
    z = _mm256_max_pd(x, y);
    break;
  case MR_LESS:
    z = _mm256_and_pd(_mm256_cmp_pd(x, y, _CMP_LT_OQ), one);
    break;
  case MR_AT_MOST:
    z = _mm256_and_pd(_mm256_cmp_pd(x, y, _CMP_LE_OQ), one);
    break;
  case MR_EQUAL:
    z = _mm256_and_pd(_mm256_cmp_pd(x, y, _CMP_EQ_OQ), one);
    break;
  default:
    z = _mm256_or_pd(x, is_zero(y));
  }
  return _mm256_or_pd(z, absent(x, y));
}

INLINE void operate(mr_operator op, mr_operation how, const double *x, const double *y, size_t n,
                    double *z) {
  __m256d x_stand_in = _mm256_set1_pd(how.x_stand_in), y_stand_in = _mm256_set1_pd(how.y_stand_in);
  if (!y) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i += 4)
      _mm256_storeu_pd(z + i, apply(op, _mm256_loadu_pd(x + i), y_stand_in));
  } else if (!x) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i += 4)
      _mm256_storeu_pd(z + i, apply(op, x_stand_in, _mm256_loadu_pd(y + i)));
  } else {
    for (size_t i = 0; i < n; i += 4) {
      __m256d a = _mm256_loadu_pd(x + i), b = _mm256_loadu_pd(y + i);
      __m256d no_a = absent(a, a), no_b = absent(b, b);
      __m256d result =
          apply(op, _mm256_blendv_pd(a, x_stand_in, no_a), _mm256_blendv_pd(b, y_stand_in, no_b));
      _mm256_storeu_pd(z + i, _mm256_or_pd(result, _mm256_and_pd(no_a, no_b)));
    }
  }
}

void mr_operate_avx2(mr_operation how, const double *x, const double *y, size_t n, double *z) {
  size_t done = x || y ? n / 4 * 4 : 0;
  switch (how.op) { /* a loop is compiled for each operator */
  case MR_ADD:
    operate(MR_ADD, how, x, y, done, z);
    break;
  case MR_SUBTRACT:
    operate(MR_SUBTRACT, how, x, y, done, z);
    break;
  case MR_MULTIPLY:
    operate(MR_MULTIPLY, how, x, y, done, z);
    break;
  case MR_DIVIDE:
    operate(MR_DIVIDE, how, x, y, done, z);
    break;
  case MR_MIN:
    operate(MR_MIN, how, x, y, done, z);
    break;
  case MR_MAX:
    operate(MR_MAX, how, x, y, done, z);
    break;
  case MR_LESS:
    operate(MR_LESS, how, x, y, done, z);
    break;
  case MR_AT_MOST:
    operate(MR_AT_MOST, how, x, y, done, z);
    break;
  case MR_EQUAL:
    operate(MR_EQUAL, how, x, y, done, z);
    break;
  case MR_WHERE:
    operate(MR_WHERE, how, x, y, done, z);
    break;
  default:
    done = 0;
  }
  mr_operate_plain(how, x ? x + done : NULL, y ? y + done : NULL, n - done, z + done);
}

/* Division is slow. With r = 1 / b and q = a r, the fused q + (a - q b) r is the same correctly
 * rounded a / b, as long as nothing overflows or underflows. */
void mr_rescale_avx2(mr_scaling how, const double *x, size_t n, double *z) {
  const double smallest = 0x1p-400, largest = 0x1p400;
  size_t done = fabs(how.divisor) >= smallest && fabs(how.divisor) <= largest ? n / 4 * 4 : 0;
  __m256d b = _mm256_set1_pd(how.divisor), r = _mm256_set1_pd(1 / how.divisor);
  __m256d shift = _mm256_set1_pd(how.shift), weight = _mm256_set1_pd(how.weight);
#pragma GCC unroll 2
  for (size_t i = 0; i < done; i += 4) {
    if (i % 8 == 0) fetch_next_page(x + i);
    __m256d a = _mm256_sub_pd(_mm256_loadu_pd(x + i), shift), q = _mm256_mul_pd(a, r);
    q = _mm256_fmadd_pd(_mm256_fnmadd_pd(q, b, a), r, q);
    __m256d size = _mm256_andnot_pd(_mm256_set1_pd(-0.0), a);
    __m256d extreme = _mm256_or_pd(_mm256_cmp_pd(size, _mm256_set1_pd(smallest), _CMP_LT_OQ),
                                   _mm256_cmp_pd(size, _mm256_set1_pd(largest), _CMP_GT_OQ));
    if (__builtin_expect(_mm256_movemask_pd(extreme), 0)) q = _mm256_div_pd(a, b);
    _mm256_storeu_pd(z + i, _mm256_mul_pd(q, weight));
  }
  mr_rescale_plain(how, x + done, n - done, z + done);
}

void mr_summarise_avx2(const double *values, size_t n, mr_summary *summary) {
  enum { CHAINS = 4, STEP = 4 * CHAINS }; /* independent, to hide the latency of min and max */
  __m256d lowest[CHAINS], highest[CHAINS];
  for (size_t chain = 0; chain < CHAINS; chain++) {
    lowest[chain] = _mm256_set1_pd(summary->lowest);
    highest[chain] = _mm256_set1_pd(summary->highest);
  }
  __m256i missing = _mm256_setzero_si256();
  size_t i = 0;
  for (; i + STEP <= n; i += STEP) {
    fetch_next_page(values + i);
    fetch_next_page(values + i + 8);
#pragma GCC unroll 4
    for (size_t chain = 0; chain < CHAINS; chain++) {
      __m256d x = _mm256_loadu_pd(values + i + 4 * chain);
      lowest[chain] = _mm256_min_pd(x, lowest[chain]); /* the second operand if x is NaN */
      highest[chain] = _mm256_max_pd(x, highest[chain]);
      missing = _mm256_sub_epi64(missing, _mm256_castpd_si256(absent(x, x)));
    }
  }
  for (size_t chain = 1; chain < CHAINS; chain++) {
    lowest[0] = _mm256_min_pd(lowest[0], lowest[chain]);
    highest[0] = _mm256_max_pd(highest[0], highest[chain]);
  }
  summary->count += i;
  for (int lane = 0; lane < 4; lane++) {
    summary->count -= missing[lane];
    if (lowest[0][lane] < summary->lowest) summary->lowest = lowest[0][lane];
    if (highest[0][lane] > summary->highest) summary->highest = highest[0][lane];
  }
  mr_summarise_plain(values + i, n - i, summary);
}

size_t mr_reaching_avx2(const double *values, size_t n, double bar, uint16_t *indices) {
  __m256d bars = _mm256_set1_pd(bar);
  size_t found = 0, i = 0;
  for (; i + 64 <= n; i += 64) {
    uint64_t reached = 0;
#pragma GCC unroll 16
    for (size_t j = 0; j < 64; j += 4) {
      __m256d lanes = _mm256_cmp_pd(_mm256_loadu_pd(values + i + j), bars, _CMP_GE_OQ);
      reached |= (uint64_t)_mm256_movemask_pd(lanes) << j;
    }
    for (; reached; reached &= reached - 1) indices[found++] = i + __builtin_ctzll(reached);
  }
  for (; i < n; i++)
    if (values[i] >= bar) indices[found++] = i;
  return found;
}
