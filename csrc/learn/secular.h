/* The leading eigenpairs of diag(diagonal) + vv', from the secular equation
 * sum v_j^2 / (L - diagonal_j) = 1: time n * wanted, where a dense solver takes n^3. */
#ifndef MR_LEARN_SECULAR_H
#define MR_LEARN_SECULAR_H

#include <stddef.h>

#include "base/status.h"

/* `diagonal` has n values, descending and not negative; wanted <= n. `values` receives the
 * eigenvalues, descending, and `vectors` a row of n for each. */
mr_status mr_rank_one_eigen(const double *diagonal, const double *v, size_t n, size_t wanted,
                            double *values, double *vectors);

#endif
