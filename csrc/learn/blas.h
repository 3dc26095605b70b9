/* OpenBLAS, held to one thread beneath our own pool. Products are cut into tiles by their size
 * alone, so they do not depend on the thread count. */
#ifndef MR_LEARN_BLAS_H
#define MR_LEARN_BLAS_H

#include <cblas.h>

#include "base/matrix.h"

/* Call at the start of any task that uses BLAS or LAPACK itself: OpenMP builds of OpenBLAS keep
 * their thread count for each calling thread. */
void mr_blas_serial(void);

typedef struct {
  bool transpose_a, transpose_b;
  bool accumulate; /* adds to `out` instead of replacing it */
} mr_product;

/* out = a b, in parallel. All three are f32, or all are f64. */
mr_status mr_gemm(mr_matrix a, mr_matrix b, mr_product how, mr_matrix out);

/* out = a a' (a' a with transpose_a): both triangles, exactly symmetric, for half the work. */
mr_status mr_syrk(mr_matrix a, mr_product how, mr_matrix out);

#endif
