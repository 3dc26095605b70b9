/* lp-norm multiple kernel Fisher discriminant analysis (Yan et al. 2009). With each kernel K_j
 * centred and scaled to a mean diagonal of 1, and A = lambda I + sum beta_j K_j:
 *
 *   minimise F(beta) = a'A^-1 a   over beta >= 0, |beta|_p <= 1,
 *
 * where a is the centred class indicator. With c = A^-1 a and s_j = c'K_j c = -dF/dbeta_j, F is
 * within gap = |s|_q - beta's of its minimum (1/p + 1/q = 1). */
#ifndef MR_LEARN_MKFDA_H
#define MR_LEARN_MKFDA_H

#include "base/matrix.h"

typedef struct {
  double p, lambda;
  double tolerance; /* stops at gap <= tolerance * F */
} mr_mkfda_settings;

/* All f64, and zeroed by the caller. On the kernels as given, a concept's
 * score(x) = bias + sum_j multipliers[j] sum_i coefficients[i] k_j(x, x_i). */
typedef struct {
  mr_matrix coefficients;         /* c: examples x concepts */
  mr_matrix weights, multipliers; /* beta, and beta over each kernel's scale: kernels x concepts */
  double *bias, *gaps;            /* one a concept; gaps are relative to F */
} mr_mkfda_model;

/* Kernels are f32 and labels i8. A constant kernel gets no weight; MR_EDATA if all are constant. */
mr_status mr_mkfda_fit(const mr_matrix *kernels, size_t count, mr_matrix labels,
                       mr_mkfda_settings settings, mr_mkfda_model *model);

#endif
