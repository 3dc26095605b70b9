/* What the two kernel discriminants, SR-KDA and MK-FDA, share. */
#ifndef MR_LEARN_DISCRIMINANT_H
#define MR_LEARN_DISCRIMINANT_H

#include "base/matrix.h"

/* Concepts that are labelled on the same examples, and so share one factorisation. */
typedef struct {
  mr_matrix labels; /* i8, all examples x all concepts */
  const int32_t *rows, *concepts;
  size_t row_count, concept_count;
} mr_cohort;

typedef mr_status mr_cohort_task(void *context, const mr_cohort *cohort);

/* Calls `task` for each cohort that has examples, perhaps on several threads at once. */
mr_status mr_for_each_cohort(mr_matrix labels, mr_cohort_task *task, void *context);

/* The class indicator minus its mean, over the cohort's rows. The papers' responses are multiples
 * of it; at this scale the classes lie 1 apart however many examples there are, so that scores
 * from cross-validation can calibrate the final model. */
void mr_cohort_response(const mr_cohort *cohort, size_t member, double *response);

/* Part of row i of a kernel (f32, over all examples), in the cohort's own numbering. */
void mr_cohort_kernel_row(const mr_cohort *cohort, mr_matrix kernel, size_t i, size_t first,
                          size_t count, double *out);

/* Stores a value for each of the cohort's rows in the member's column of `out` (f64). */
void mr_cohort_store(const mr_cohort *cohort, size_t member, const double *values, mr_matrix out);

#endif
