/* The three heavy operations, which run on the CPU or on an accelerator. Callers use the functions
 * below and never learn which. */
#ifndef MR_KERNEL_TABLE_H
#define MR_KERNEL_TABLE_H

#include "codebook/words.h"

/* Descriptors of a codebook's width, wherever they lie. */
typedef struct {
  const uint8_t *const *rows;
  size_t count;
} mr_descriptors;

enum { MR_MAX_GROUP = 1008 };

/* Group g is descriptors starts[g] to starts[g + 1] - 1: 1 to MR_MAX_GROUP of them. */
typedef struct {
  mr_descriptors descriptors;
  const size_t *starts;
  size_t count;
} mr_groups;

/* Fills matches[i * keep ...] with descriptor i's mr_shortlist; with keep = 1, its nearest word.
 * keep is at most MR_MAX_SHORTLIST and book->panels. */
typedef mr_status mr_nearest_kernel(const mr_codebook *book, mr_descriptors descriptors,
                                    size_t keep, mr_match *matches);

/* Fills sums[g * book->words ...] with the sum of the weights of group g's descriptors. */
typedef mr_status mr_pool_kernel(const mr_codebook *book, mr_groups groups, mr_softness softness,
                                 float *sums);

/* out[i * b.rows + j] = sum_k (a_ik - b_jk)^2 / (a_ik + b_jk), where 0 / 0 is 0. Rows are f32 or
 * root8, equally wide; a negative or non-finite value is an error. If a and b are the same matrix,
 * the result is exactly symmetric. */
typedef mr_status mr_chi2_kernel(mr_matrix a, mr_matrix b, float *out);

typedef struct {
  mr_nearest_kernel *nearest;
  mr_pool_kernel *pool;
  mr_chi2_kernel *chi2;
} mr_kernels;

mr_nearest_kernel mr_nearest, mr_nearest_cpu;
mr_pool_kernel mr_pool, mr_pool_cpu;
mr_chi2_kernel mr_chi2, mr_chi2_cpu;

#endif
