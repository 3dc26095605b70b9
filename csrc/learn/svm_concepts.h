/* An SVM for each concept, in parallel, all on one kernel matrix. */
#ifndef MR_LEARN_SVM_CONCEPTS_H
#define MR_LEARN_SVM_CONCEPTS_H

#include "base/matrix.h"

typedef struct {
  mr_matrix kernel; /* f32, examples x examples */
  mr_matrix labels; /* i8, examples x concepts */
  bool balanced;    /* whether costs are weighted by the class priors */
  double tolerance;
} mr_svm_concepts;

/* Trains concept c at costs[c]. `coefficients` is f32, shaped like the labels. */
mr_status mr_svm_train_concepts(const mr_svm_concepts *task, const double *costs,
                                mr_matrix coefficients, double *biases);

/* Cross-validates every concept at each of the ascending costs. `folds` is i8 and shaped like the
 * labels; fold 0 is never held out. `held_out` stacks one f32 matrix of that shape for each cost,
 * with NaN for the examples that were not held out. */
mr_status mr_svm_validate_concepts(const mr_svm_concepts *task, mr_matrix folds,
                                   const double *costs, size_t cost_count, mr_matrix held_out);

#endif
