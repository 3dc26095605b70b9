/* Principal axes, of a kernel or of rows: the basis that PCS3VM shares between concepts. */
#ifndef MR_LEARN_PRINCIPAL_H
#define MR_LEARN_PRINCIPAL_H

#include "base/matrix.h"

/* A point x has the coordinates z = axes (x - mean), of mean squared length 1. The caller gives
 * room for `width` axes of `width` values (all f64); axes.rows comes back as the rank. */
typedef struct {
  double *mean, *variances; /* descending */
  mr_matrix axes;
} mr_principal;

/* Here x is a point's row of the kernel (f32, symmetric). MR_EDATA if the kernel is constant. */
mr_status mr_kernel_basis(mr_matrix kernel, mr_principal *basis);

/* Here x is a row, of any type. With `landmarks` (an f32 kernel between landmarks, or else empty),
 * rows hold kernel values against them and the result is Nystrom's approximation of the above. */
mr_status mr_linear_basis(mr_matrix rows, mr_matrix landmarks, mr_principal *basis);

/* The coordinates (f64) of rows of any type. */
mr_status mr_principal_project(const mr_principal *basis, mr_matrix rows, mr_matrix out);

/* Replaces a symmetric f64 matrix by its eigenvectors, as rows; the values descend. */
mr_status mr_symmetric_eigen(mr_matrix a, double *values);

#endif
