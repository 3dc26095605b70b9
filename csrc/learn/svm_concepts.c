#include "learn/svm_concepts.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"
#include "learn/svm.h"

typedef struct {
  const mr_svm_concepts *task;
  mr_svm_kernel kernel;
  const double *costs;
  size_t cost_count, fold_count;
  const int8_t *folds;
  float *out;
  double *biases;
} svm_job;

/* Trains without the examples of fold `held_out`, if there are folds. `bounded` tells whether the
 * cost limited any coefficient; if none, a higher cost gives the same SVM. */
static mr_status train(const svm_job *job, size_t concept, int held_out, double cost,
                       float *coefficients, double *bias, bool *bounded) {
  size_t count = job->kernel.size, concepts = job->task->labels.cols;
  MR_SCOPED int8_t *labels = mr_allocate(count, sizeof *labels);
  MR_SCOPED double *exact = mr_allocate(count, sizeof *exact);
  if (!labels || !exact) return mr_out_of_memory();
  for (size_t i = 0, at = concept; i < count; i++, at += concepts)
    labels[i] =
        job->folds && job->folds[at] == held_out ? 0 : ((int8_t *)job->task->labels.data)[at];
  mr_svm_problem problem = {NULL, labels, count, cost, cost, job->task->tolerance};
  if (job->task->balanced) mr_svm_balance(&problem, cost);
  MR_TRY(mr_svm_train(job->kernel, &problem, exact, bias));
  *bounded = false;
  for (size_t i = 0; i < count; i++) {
    coefficients[i] = (float)exact[i];
    *bounded |= exact[i] >= problem.positive_cost || -exact[i] >= problem.negative_cost;
  }
  return MR_OK;
}

static mr_status train_concept(void *context, size_t concept, size_t worker) {
  (void)worker;
  const svm_job *job = context;
  MR_SCOPED float *coefficients = mr_allocate(job->kernel.size, sizeof *coefficients);
  if (!coefficients) return mr_out_of_memory();
  bool bounded;
  MR_TRY(
      train(job, concept, 0, job->costs[concept], coefficients, job->biases + concept, &bounded));
  for (size_t i = 0; i < job->kernel.size; i++)
    job->out[i * job->task->labels.cols + concept] = coefficients[i];
  return MR_OK;
}

mr_status mr_svm_train_concepts(const mr_svm_concepts *task, const double *costs,
                                mr_matrix coefficients, double *biases) {
  MR_SCOPED_KERNEL mr_svm_kernel kernel = {0};
  MR_TRY(mr_svm_kernel_from(task->kernel, &kernel));
  svm_job job = {task, kernel, costs, .out = coefficients.data, .biases = biases};
  return mr_parallel_for(task->labels.cols, train_concept, &job);
}

static mr_status validate_fold(void *context, size_t index, size_t worker) {
  (void)worker;
  const svm_job *job = context;
  size_t count = job->kernel.size, concepts = job->task->labels.cols;
  size_t concept = index / job->fold_count, size = count * concepts;
  int fold = (int)(index % job->fold_count) + 1;
  bool bounded = false;
  for (size_t at = concept; at < size; at += concepts) bounded |= job->folds[at] == fold;
  if (!bounded) return MR_OK; /* this concept has fewer folds */

  MR_SCOPED float *coefficients = mr_allocate(count, sizeof *coefficients);
  if (!coefficients) return mr_out_of_memory();
  mr_blas_serial();
  for (size_t step = 0; step < job->cost_count; step++) {
    bool repeated = !bounded;
    double bias = 0;
    if (!repeated)
      MR_TRY(train(job, concept, fold, job->costs[step], coefficients, &bias, &bounded));
    for (size_t i = 0, at = concept; i < count; i++, at += concepts) {
      if (job->folds[at] != fold) continue;
      float *score = job->out + step * size + at;
      *score = repeated ? *(score - size)
                        : cblas_sdot(count, mr_row(job->task->kernel, i), 1, coefficients, 1) +
                              (float)bias;
    }
  }
  return MR_OK;
}

mr_status mr_svm_validate_concepts(const mr_svm_concepts *task, mr_matrix folds,
                                   const double *costs, size_t cost_count, mr_matrix held_out) {
  MR_SCOPED_KERNEL mr_svm_kernel kernel = {0};
  MR_TRY(mr_svm_kernel_from(task->kernel, &kernel));
  svm_job job = {task, kernel, costs, cost_count, .folds = folds.data, .out = held_out.data};
  for (size_t i = 0; i < held_out.rows * held_out.cols; i++) job.out[i] = NAN;
  for (size_t i = 0; i < folds.rows * folds.cols; i++)
    if (job.folds[i] > (int)job.fold_count) job.fold_count = (uint8_t)job.folds[i];
  return mr_parallel_for(folds.cols * job.fold_count, validate_fold, &job);
}
