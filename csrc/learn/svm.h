/* Two-class SVMs, trained by LIBSVM on a precomputed kernel. Rows count from 0. */
#ifndef MR_LEARN_SVM_H
#define MR_LEARN_SVM_H

#include <libsvm/svm.h>

#include "base/matrix.h"

/* A kernel matrix in LIBSVM's layout, 16 bytes an entry. One serves any number of subsets,
 * concepts and threads. */
typedef struct {
  struct svm_node *nodes;
  size_t size;
} mr_svm_kernel;

/* Allocates size x size entries for the caller to fill through mr_svm_kernel_row. */
mr_status mr_svm_kernel_create(size_t size, mr_svm_kernel *out);

/* Creates a copy of a square f32 or f64 matrix. */
mr_status mr_svm_kernel_from(mr_matrix values, mr_svm_kernel *out);

/* Entry (row, j) is `mr_svm_kernel_row(kernel, row)[j].value`. */
static inline struct svm_node *mr_svm_kernel_row(mr_svm_kernel kernel, size_t row) {
  return kernel.nodes + row * (kernel.size + 1) + 1;
}

void mr_svm_kernel_free(mr_svm_kernel *kernel);

/* `MR_SCOPED_KERNEL mr_svm_kernel kernel = {0};` is freed on every return. */
#define MR_SCOPED_KERNEL __attribute__((cleanup(mr_svm_kernel_free)))

typedef struct {
  const int32_t *rows;  /* of the kernel, repeats allowed; NULL means 0, 1, 2, ... */
  const int8_t *labels; /* one for each of `rows`: positive, negative, or 0 to leave it out */
  size_t count;
  double positive_cost, negative_cost;
  double tolerance; /* LIBSVM's eps; 0 means its default, 1e-3 */
} mr_svm_problem;

/* Sets the costs to C n / (2 n+) and C n / (2 n-), so that both classes weigh the same. */
void mr_svm_balance(mr_svm_problem *problem, double cost);

/* score(x) = sum_i coefficients[i] k(x, rows[i]) + bias, higher for positives. There are `count`
 * coefficients, alpha_i y_i. With one class only, they are zero and the bias is its label. */
mr_status mr_svm_train(mr_svm_kernel kernel, const mr_svm_problem *problem, double *coefficients,
                       double *bias);

#endif
