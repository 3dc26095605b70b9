/* Two-sided paired tests on the per-topic differences between two systems. */
#ifndef MR_EVAL_SIGNIFICANCE_H
#define MR_EVAL_SIGNIFICANCE_H

#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

/* The p-value of Student's t test. It is 1 without two topics or without any difference. */
double mr_t_test(const double *differences, size_t count);

/* The share of sign flips whose sum is as far from zero as the observed one. Exact where the
 * topics that differ have no more than `trials` flips; otherwise (hits + 1) / (trials + 1). */
mr_status mr_randomisation_test(const double *differences, size_t count, size_t trials,
                                uint64_t seed, double *p);

#endif
