/* The SVM dual by sequential minimal optimisation, with LIBSVM's pair selection (Fan, Chen and Lin
 * 2005), for learners that solve thousands of small related problems. Unlike LIBSVM it starts from
 * the previous solution, takes a bound for each example, and reads a dense kernel in place. */
#ifndef MR_LEARN_SMO_H
#define MR_LEARN_SMO_H

#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

/* Kernel rows are padded with finite values to a multiple of this. */
enum { MR_SMO_LANES = 8 };

/* With coefficients c_i = alpha_i y_i: maximise sum y_i c_i - c'Kc/2, where sum c_i = 0 and
 * low_i <= c_i <= high_i. The decision value of example i is y_i - residual_i + bias. */
typedef struct {
  size_t count, stride;
  float *kernel; /* count rows of stride values, which the caller fills */
  double *coefficients, *residuals, *low, *high;
  double bias;
  /* The solver's own. */
  double *diagonal, *rise_mask, *fall_mask;
  const int8_t *labels;
} mr_smo;

/* Room for `count` examples, with a zero kernel. `labels` (+1 or -1) is borrowed. */
mr_status mr_smo_create(mr_smo *smo, const int8_t *labels, size_t count);
void mr_smo_free(mr_smo *smo);

/* Copies the lower triangle of the kernel to the upper. */
void mr_smo_mirror_kernel(mr_smo *smo);

/* Allows 0 <= alpha_i <= cost. An example of cost 0 is held out: it gets a decision value only. */
static inline void mr_smo_set_cost(mr_smo *smo, size_t i, double cost) {
  smo->low[i] = smo->labels[i] > 0 ? 0 : -cost;
  smo->high[i] = smo->labels[i] > 0 ? cost : 0;
}

/* Starts from these coefficients, or from zero if NULL. Call it whenever the kernel has changed, or
 * a cost has fallen. */
void mr_smo_start(mr_smo *smo, const double *coefficients);

/* Improves the coefficients until no pair violates optimality by `tolerance` (LIBSVM's eps). */
mr_status mr_smo_solve(mr_smo *smo, double tolerance);

static inline double mr_smo_decision(const mr_smo *smo, size_t i) {
  return smo->labels[i] - smo->residuals[i] + smo->bias;
}

/* The two passes of an iteration, for smo.c and its variants. A mask is 0 where the coefficient
 * can move that way, and infinite elsewhere. Ties go to the lowest index. */

/* Subtracts step * (up - down) from the residuals. Returns the index of the highest residual that
 * can rise; *violation is its lead over the lowest one that can fall. */
typedef size_t mr_smo_update(mr_smo *smo, const float *up, const float *down, double step,
                             double *violation);

/* The falling partner that gains most: (residual_i - residual_j)^2 / curvature_ij. */
typedef size_t mr_smo_partner(const mr_smo *smo, size_t i);

mr_smo_update mr_smo_update_avx2;
mr_smo_partner mr_smo_partner_avx2;

#define MR_SMO_LEAST_CURVATURE 1e-12

#endif
