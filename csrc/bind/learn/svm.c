/* SVMs, and the measures that choose and calibrate any learner. */
#include <math.h>

#include "bind/learn/learn.h"
#include "learn/ap.h"
#include "learn/platt.h"
#include "learn/svm_concepts.h"

/* On a matrix that is not symmetric LIBSVM can circle for hours, deaf to Ctrl-C. That comes of
 * giving the wrong matrix, which a few rows show. */
static void require_symmetry(lua_State *L, mr_matrix kernel) {
  enum { ROWS_COMPARED = 32 };
  const float *k = kernel.data;
  for (size_t n = kernel.rows, i = 0; i < n; i += n / ROWS_COMPARED + 1)
    for (size_t j = 0; j < n; j++) {
      double size = fabsf(k[i * n + i]) + fabsf(k[j * n + j]) + fabsf(k[i * n + j]);
      if (fabsf(k[i * n + j] - k[j * n + i]) > 1e-2 * size)
        mr_raise(L, "the kernel is not symmetric: row %zu, column %zu differs from its mirror",
                 i + 1, j + 1);
    }
}

static mr_svm_concepts check_task(lua_State *L, int options) {
  mr_matrix labels = mr_check_matrix_as(L, 2, MR_I8);
  mr_matrix kernel = mr_check_shaped(L, 1, MR_F32, labels.rows, labels.rows);
  mr_require_finite(L, kernel, "the kernel");
  require_symmetry(L, kernel);
  return (mr_svm_concepts){kernel, labels, mr_boolean_field(L, options, "balanced", true),
                           mr_number_field(L, options, "tolerance", 1e-3, 1e-9, 1)};
}

static int l_svm_train(lua_State *L) {
  mr_svm_concepts task = check_task(L, 4);
  const double *costs = mr_check_numbers(L, 3, task.labels.cols);
  double *biases = mr_push_scratch(L, task.labels.cols, sizeof *biases);
  mr_matrix coefficients = mr_push_matrix(L, MR_F32, task.labels.rows, task.labels.cols);
  mr_raise_unless_ok(L, mr_svm_train_concepts(&task, costs, coefficients, biases));
  mr_push_numbers(L, biases, task.labels.cols);
  return 2;
}

static int l_svm_validate(lua_State *L) {
  mr_svm_concepts task = check_task(L, 5);
  mr_matrix folds = mr_check_shaped(L, 3, MR_I8, task.labels.rows, task.labels.cols);
  size_t count = mr_check_matrix_as(L, 4, MR_F64).cols;
  const double *costs = mr_check_numbers(L, 4, count);
  for (size_t i = 1; i < count; i++) luaL_argcheck(L, costs[i] > costs[i - 1], 4, "must ascend");
  mr_matrix held_out = mr_push_matrix(L, MR_F32, count * folds.rows, folds.cols);
  mr_raise_unless_ok(L, mr_svm_validate_concepts(&task, folds, costs, count, held_out));
  return 1;
}

static int l_ap(lua_State *L) {
  mr_matrix scores = mr_check_matrix_as(L, 1, MR_F32);
  const int8_t *labels = mr_check_shaped(L, 2, MR_I8, scores.rows, scores.cols).data;
  double *ap = mr_push_scratch(L, scores.cols, sizeof *ap);
  for (size_t c = 0; c < scores.cols; c++)
    mr_raise_unless_ok(
        L, mr_labelled_ap((float *)scores.data + c, labels + c, scores.rows, scores.cols, ap + c));
  mr_push_numbers(L, ap, scores.cols);
  return 1;
}

static int l_platt(lua_State *L) {
  mr_matrix scores = mr_check_matrix_as(L, 1, MR_F32);
  const int8_t *labels = mr_check_shaped(L, 2, MR_I8, scores.rows, scores.cols).data;
  double *a = mr_push_scratch(L, scores.cols, 2 * sizeof *a), *b = a + scores.cols;
  for (size_t c = 0; c < scores.cols; c++) {
    mr_sigmoid fit = mr_fit_platt((float *)scores.data + c, labels + c, scores.rows, scores.cols);
    a[c] = fit.a;
    b[c] = fit.b;
  }
  mr_push_numbers(L, a, scores.cols);
  mr_push_numbers(L, b, scores.cols);
  return 2;
}

void mr_open_svm(lua_State *L) {
  static const luaL_Reg functions[] = {{"svm_train", l_svm_train},
                                       {"svm_validate", l_svm_validate},
                                       {"ap", l_ap},
                                       {"platt", l_platt},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
