/* Several kernels on one cohort's examples, each centred and scaled to a mean diagonal of 1.
 * The centred matrices are never stored: the f32 originals are read in tiles. */
#ifndef MR_LEARN_KERNEL_SET_H
#define MR_LEARN_KERNEL_SET_H

#include "learn/discriminant.h"

typedef struct {
  const mr_cohort *cohort;
  const mr_matrix *kernels;
  size_t count, n;
  double *means;  /* count x n: the column means of the originals */
  double *grands; /* their means */
  double *scales; /* n / trace after centring, or 0 for a constant kernel */
} mr_kernel_set;

mr_status mr_kernel_set_create(mr_kernel_set *set, const mr_cohort *cohort,
                               const mr_matrix *kernels, size_t count);
void mr_kernel_set_free(mr_kernel_set *set);

/* The Cholesky factor of lambda I + sum_j weights_j K_j, into `factor` (f64, n x n). */
mr_status mr_kernel_set_factor(const mr_kernel_set *set, const double *weights, double lambda,
                               mr_matrix factor);

/* K_j v for every kernel and each row v of `vectors` (f64), which must sum to zero.
 * `products` is vectors x kernels x n. */
mr_status mr_kernel_set_multiply(const mr_kernel_set *set, mr_matrix vectors, double *products);

/* Subtracts the mean of the values from each, and returns it. */
double mr_centre(double *values, size_t count);

#endif
