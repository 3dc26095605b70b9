/* Symmetric positive definite systems, in tiles on the thread pool. */
#ifndef MR_LEARN_CHOLESKY_H
#define MR_LEARN_CHOLESKY_H

#include "base/matrix.h"

/* Replaces the lower triangle of `a` (f64) by L, where a = LL'. The rest is neither read nor
 * written. MR_EDATA if `a` is not positive definite. */
mr_status mr_cholesky(mr_matrix a);

/* Replaces each row b of `rows` (f64) by the x that solves LL'x = b. */
mr_status mr_cholesky_solve(mr_matrix factor, mr_matrix rows);

#endif
