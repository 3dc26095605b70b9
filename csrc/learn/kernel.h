/* The arithmetic of kernel matrices. Every matrix is f32. Chi-square distances are in kernel/. */
#ifndef MR_LEARN_KERNEL_H
#define MR_LEARN_KERNEL_H

#include "base/matrix.h"

/* out[i,j] = |a_i - b_j|^2. Passing one matrix twice halves the work and zeroes the diagonal. */
mr_status mr_pairwise_squared(mr_matrix a, mr_matrix b, mr_matrix out);

/* out[i,j] = sum_k min(a_ik, b_jk). */
mr_status mr_pairwise_intersection(mr_matrix a, mr_matrix b, mr_matrix out);

typedef struct {
  const mr_matrix *parts; /* at least one, all of one shape */
  const double *weights;
  size_t count;
  const int32_t *rows, *cols; /* counted from 1; NULL means all */
  bool exponential;
} mr_blend;

/* out[i,j] = sum_k weights[k] parts[k][rows[i], cols[j]], or the exponential of that. */
mr_status mr_blend_kernels(const mr_blend *blend, mr_matrix out);

/* For this folder alone. */
void mr_exponentiate(float *values, size_t count);
enum { MR_INTERSECTION_ROWS = 4 };
void mr_exponentiate_avx2(float *values, size_t count);
void mr_intersect_avx2(const float *const a[MR_INTERSECTION_ROWS], const float *b, size_t dims,
                       float *sums);

#endif
