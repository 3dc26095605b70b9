/* Compares an accelerator's kernels with the CPU's, on generated input. A difference is MR_ESYSTEM.
 */
#ifndef MR_KERNEL_TRIALS_H
#define MR_KERNEL_TRIALS_H

#include "kernel/table.h"

typedef struct {
  size_t rows, words, dims;
  double sigma;
  bool extreme; /* bytes are only 0 and 255 */
} mr_assignment_trial;

/* Nearest words must be equal. Pooled weights must lie within 1e-4 (L1, for each descriptor), and
 * be the same bits twice. */
mr_status mr_try_assignment(const mr_kernels *kernels, mr_assignment_trial trial);

typedef struct {
  size_t a_rows, b_rows, cols; /* without b_rows, a is compared with itself */
  mr_type a_type, b_type;
  float scale; /* the largest f32 value */
} mr_chi2_trial;

/* Each distance must lie within 0.02%. */
mr_status mr_try_chi2(const mr_kernels *kernels, mr_chi2_trial trial);

/* A few small trials of every kernel. */
mr_status mr_quick_trials(const mr_kernels *kernels);

#endif
