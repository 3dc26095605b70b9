/* The parts of the chi-square distance matrix. */
#ifndef MR_KERNEL_CHI2_H
#define MR_KERNEL_CHI2_H

#include "base/matrix.h"
#include "kernel/chi2_term.h"

#define MR_CHI2_MAX_VALUE 1e30F /* sums stay finite */

static inline bool mr_same_matrix(mr_matrix a, mr_matrix b) {
  return a.data == b.data && a.rows == b.rows && a.type == b.type;
}

/* Copies the part of a block of an n x n matrix that lies above the diagonal to below it. */
void mr_mirror(float *out, size_t n, size_t a_first, size_t a_end, size_t b_first, size_t b_end);

/* What one pass over a row finds. Its values are unit * q^2 (root8) or as stored (f32). */
typedef struct {
  float unit, largest;
  double total;
} mr_row_summary;

/* MR_EARGUMENT if a value is negative or not finite. */
mr_status mr_summarise_row(mr_matrix m, size_t row, mr_row_summary *out);
mr_status mr_summarise_rows(mr_matrix m, mr_row_summary *summaries);

typedef struct {
  mr_matrix values;
  const mr_row_summary *summaries;
} mr_histograms;

/* The distance from `x` to a row, by the formula as written. */
typedef float mr_chi2_direct(const float *x, mr_matrix m, size_t row, float unit);
mr_chi2_direct mr_chi2_direct_avx2, mr_chi2_direct_vnni;

/* Of up to INT16_MAX codes. The AVX2 variant is this loop, vectorised by the compiler. */
static inline int32_t mr_sum_squares(const uint8_t *codes, size_t count) {
  int32_t sum = 0;
  for (size_t i = 0; i < count; i++) sum += (int16_t)codes[i] * (int16_t)codes[i];
  return sum;
}
int32_t mr_sum_squares_avx2(const uint8_t *codes, size_t count);
int32_t mr_sum_squares_vnni(const uint8_t *codes, size_t count);

/* Adds to sums[i * stride + j] sum_k a_ik b_jk / (a_ik + b_jk), where stride is b's rows rounded
 * up to MR_CHI2_LANES. Values below 2^-59 largest may count as that much. With `upper`, a is b and
 * only j >= i is wanted. */
enum { MR_CHI2_LANES = 32 };
typedef mr_status mr_harmonic_sums(mr_histograms a, mr_histograms b, float largest, bool upper,
                                   float *sums);
mr_harmonic_sums mr_harmonic_sums_avx2;

/* Those of MR_CHI2_BINS bins of a row that are not zero, padded to a multiple of MR_CHI2_TERMS. */
enum { MR_CHI2_BINS = 128, MR_CHI2_TERMS = 4 };
typedef struct {
  float reciprocals[MR_CHI2_BINS + 8];
  uint16_t offsets[MR_CHI2_BINS + 8]; /* into a packed panel */
  size_t count;
} mr_sparse_row;

/* The inner loop of mr_harmonic_sums_avx2, for one row of a and MR_CHI2_LANES rows of b. */
void mr_add_harmonic_vnni(const mr_sparse_row *row, const float *panel, float scale, float *out);

/* Turns harmonic sums into distances, or into -1 where too much cancels. Returns whether any did.
 */
static inline bool mr_to_distances(float *sums, const double *totals, size_t count,
                                   double own_total, double too_small) {
  int32_t doubtful = 0;
  for (size_t j = 0; j < count; j++) {
    double total = own_total + totals[j];
    float distance = (float)(total - 4.0 * sums[j]), least = (float)(total / 128 + too_small);
    doubtful |= distance <= least;
    sums[j] = distance <= least ? -1 : distance;
  }
  return doubtful;
}
bool mr_to_distances_vnni(float *sums, const double *totals, size_t count, double own_total,
                          double too_small);

#endif
