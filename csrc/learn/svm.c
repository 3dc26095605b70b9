#include "learn/svm.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { CACHE_MEGABYTES = 200, ROWS_A_TASK = 64 };

mr_status mr_svm_kernel_create(size_t size, mr_svm_kernel *out) {
  *out = (mr_svm_kernel){mr_allocate(size, (size + 1) * sizeof *out->nodes), size};
  if (!out->nodes) return mr_out_of_memory();
  /* LIBSVM finds a column through the serial number that heads each row. */
  for (size_t row = 0; row < size; row++)
    mr_svm_kernel_row(*out, row)[-1] = (struct svm_node){0, (double)row + 1};
  return MR_OK;
}

typedef struct {
  mr_matrix values;
  mr_svm_kernel kernel;
} copy_job;

static mr_status copy_rows(void *context, size_t index, size_t worker) {
  (void)worker;
  const copy_job *job = context;
  size_t size = job->kernel.size;
  for (size_t row = index * ROWS_A_TASK; row < mr_min(size, (index + 1) * ROWS_A_TASK); row++) {
    struct svm_node *nodes = mr_svm_kernel_row(job->kernel, row);
    const void *from = mr_row(job->values, row);
    for (size_t j = 0; j < size; j++)
      nodes[j].value = job->values.type == MR_F32 ? ((float *)from)[j] : ((double *)from)[j];
  }
  return MR_OK;
}

mr_status mr_svm_kernel_from(mr_matrix values, mr_svm_kernel *out) {
  if (values.rows != values.cols || (values.type != MR_F32 && values.type != MR_F64))
    return mr_fail(MR_EARGUMENT, "a kernel matrix is square and of f32 or f64, not %zu x %zu of %s",
                   values.rows, values.cols, mr_type_names[values.type]);
  MR_TRY(mr_svm_kernel_create(values.rows, out));
  copy_job job = {values, *out};
  return mr_parallel_for(mr_ceil_div(values.rows, ROWS_A_TASK), copy_rows, &job);
}

void mr_svm_kernel_free(mr_svm_kernel *kernel) {
  free(kernel->nodes);
  *kernel = (mr_svm_kernel){0};
}

static size_t count_class(const mr_svm_problem *problem, int sign) {
  size_t count = 0;
  for (size_t i = 0; i < problem->count; i++) count += problem->labels[i] * sign > 0;
  return count;
}

void mr_svm_balance(mr_svm_problem *problem, double cost) {
  size_t positives = count_class(problem, 1), negatives = count_class(problem, -1);
  double half = (double)(positives + negatives) / 2;
  problem->positive_cost = cost * half / (double)mr_max(positives, 1);
  problem->negative_cost = cost * half / (double)mr_max(negatives, 1);
}

static void print_nothing(const char *text) { (void)text; }
static void silence_libsvm(void) { svm_set_print_string_function(print_nothing); }

static struct svm_model *solve(const struct svm_problem *examples, const mr_svm_problem *problem) {
  static pthread_once_t silenced = PTHREAD_ONCE_INIT;
  pthread_once(&silenced, silence_libsvm);
  int classes[] = {1, -1};
  double costs[] = {problem->positive_cost, problem->negative_cost};
  struct svm_parameter parameter = {.svm_type = C_SVC,
                                    .kernel_type = PRECOMPUTED,
                                    .cache_size = CACHE_MEGABYTES,
                                    .eps = problem->tolerance > 0 ? problem->tolerance : 1e-3,
                                    .C = 1,
                                    .nr_weight = 2,
                                    .weight_label = classes,
                                    .weight = costs,
                                    .shrinking = 1};
  return svm_train(examples, &parameter);
}

mr_status mr_svm_train(mr_svm_kernel kernel, const mr_svm_problem *problem, double *coefficients,
                       double *bias) {
  memset(coefficients, 0, problem->count * sizeof *coefficients);
  size_t positives = count_class(problem, 1), negatives = count_class(problem, -1);
  *bias = (positives > 0) - (negatives > 0);
  if (positives == 0 || negatives == 0) return MR_OK;
  if (!(problem->positive_cost > 0 && problem->negative_cost > 0))
    return mr_fail(MR_EARGUMENT, "an SVM's cost must be above 0");

  MR_SCOPED struct svm_node **rows = mr_allocate(problem->count, sizeof(struct svm_node *));
  MR_SCOPED double *labels = mr_allocate(problem->count, sizeof *labels);
  MR_SCOPED size_t *origin = mr_allocate(problem->count, sizeof *origin);
  MR_SCOPED int *support = mr_allocate(problem->count, sizeof *support);
  if (!rows || !labels || !origin || !support) return mr_out_of_memory();
  struct svm_problem examples = {.x = rows, .y = labels};
  for (size_t i = 0; i < problem->count; i++) {
    if (problem->labels[i] == 0) continue;
    rows[examples.l] = mr_svm_kernel_row(kernel, problem->rows ? (size_t)problem->rows[i] : i) - 1;
    /* Given -1 and +1, LIBSVM makes +1 the positive side whichever comes first. */
    labels[examples.l] = problem->labels[i] > 0 ? 1 : -1;
    origin[examples.l++] = i;
  }

  struct svm_model *model = solve(&examples, problem);
  svm_get_sv_indices(model, support);
  for (int i = 0; i < svm_get_nr_sv(model); i++)
    coefficients[origin[support[i] - 1]] = model->sv_coef[0][i];
  *bias = -model->rho[0];
  svm_free_and_destroy_model(&model);
  return MR_OK;
}
