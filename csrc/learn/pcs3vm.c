#include "learn/pcs3vm.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"
#include "learn/secular.h"
#include "learn/smo.h"

enum { MAX_HALVINGS = 30 };

static const double SVM_TOLERANCE = 1e-6, CLOSED_GAP = 1e-3, LEAST_RISE = 1e-5, MAX_SHARE = 1e6;

mr_status mr_pcs3vm_dense_axes(mr_matrix coordinates, double mu, const double *v, size_t dims,
                               double *values, double *axes) {
  size_t size = coordinates.rows;
  int n = (int)size, rank = (int)coordinates.cols;
  if (rank != n - 1) return mr_fail(MR_EDATA, "the dense solver needs a kernel of full rank");
  MR_SCOPED double *left = mr_allocate(2 * size * (size + 1), sizeof *left);
  if (!left) return mr_out_of_memory();
  double *right = left + size * size, *k = right + size * size, *all_values = k + size;
  const double *z = coordinates.data;
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, n, n, rank, 1, z, rank, z, rank, 0, right,
              n);
  cblas_dgemv(CblasRowMajor, CblasNoTrans, n, rank, 1, z, rank, v, 1, 0, k, 1);
  cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, n, n, mu / n, right, n, 0, left, n);
  cblas_dsyr(CblasColMajor, CblasLower, n, 1, k, 1, left, n);
  for (size_t i = 0; i < size * size; i++) right[i] += 1.0 / n;
  if (LAPACKE_dsygvd(LAPACK_COL_MAJOR, 1, 'V', 'L', n, left, n, right, n, all_values) != 0)
    return mr_fail(MR_EDATA, "LAPACK could not solve the generalised eigenproblem");
  for (size_t d = 0; d < dims; d++) {
    values[d] = all_values[size - 1 - d];
    cblas_dgemv(CblasRowMajor, CblasTrans, n, rank, 1, z, rank, left + (size - 1 - d) * size, 1, 0,
                axes + d * rank, 1);
  }
  return MR_OK;
}

/* One concept. Multipliers are signed: c_i = alpha_i y_i. */
typedef struct {
  const mr_pcs3vm_problem *problem;
  int n, rank, dims;
  int32_t *rows; /* the labelled examples */
  int8_t *labels;
  float *scaled; /* the factor of the next SVM's kernel */
  double *memory;
  double *z, *projected;           /* n x rank, and n x dims */
  double *c, *trial, *step;        /* n each */
  double *diagonal, *v, *kept;     /* rank each: mu s, Z'c and PP'v */
  double *axes, *values, *weights; /* P' (dims x rank), L, and w */
  double mu;
  mr_smo svm;
} learner;

static void free_learner(learner *l) {
  free(l->rows);
  free(l->labels);
  free(l->scaled);
  free(l->memory);
  mr_smo_free(&l->svm);
}

static mr_status gather(learner *l, size_t concept, size_t *positives) {
  mr_matrix labels = l->problem->labels;
  l->rows = mr_allocate(labels.rows, sizeof *l->rows);
  l->labels = mr_allocate(labels.rows, sizeof *l->labels);
  if (!l->rows || !l->labels) return mr_out_of_memory();
  for (size_t i = 0; i < labels.rows; i++) {
    int8_t label = ((const int8_t *)mr_row(labels, i))[concept];
    if (label == 0) continue;
    *positives += label > 0;
    l->rows[l->n] = (int32_t)i;
    l->labels[l->n++] = label > 0 ? 1 : -1;
  }
  size_t n = l->n, rank = l->rank, dims = l->dims;
  l->scaled = mr_allocate(n * rank, sizeof *l->scaled);
  double *next = l->memory =
      mr_allocate(n * (rank + dims + 3) + rank * (dims + 3) + 2 * dims, sizeof *next);
  if (!l->scaled || !next) return mr_out_of_memory();
  l->z = mr_carve(&next, n * rank);
  l->projected = mr_carve(&next, n * dims);
  l->c = mr_carve(&next, n);
  l->trial = mr_carve(&next, n);
  l->step = mr_carve(&next, n);
  l->diagonal = mr_carve(&next, rank);
  l->v = mr_carve(&next, rank);
  l->kept = mr_carve(&next, rank);
  l->axes = mr_carve(&next, dims * rank);
  l->values = mr_carve(&next, dims);
  l->weights = mr_carve(&next, dims);
  for (size_t i = 0; i < n; i++)
    mr_read_doubles(l->problem->coordinates, l->rows[i], l->z + i * rank);
  return mr_smo_create(&l->svm, l->labels, n);
}

/* out = matrix' x, or matrix x. */
static void apply(CBLAS_TRANSPOSE turn, int rows, int cols, const double *matrix, const double *x,
                  double *out) {
  cblas_dgemv(CblasRowMajor, turn, rows, cols, 1, matrix, cols, x, 1, 0, out, 1);
}

static double squared_length(int count, const double *x) { return cblas_ddot(count, x, 1, x, 1); }

static mr_status train_supervised(learner *l, size_t positives) {
  for (int i = 0; i < l->n; i++) {
    const float *products = mr_row(l->problem->products, l->rows[i]);
    for (int k = 0; k < l->n; k++) l->svm.kernel[i * l->svm.stride + k] = products[l->rows[k]];
    double class_size = (double)(l->labels[i] > 0 ? positives : l->n - positives);
    mr_smo_set_cost(&l->svm, i, l->problem->cost * l->n / (2 * class_size));
  }
  mr_smo_start(&l->svm, NULL);
  MR_TRY(mr_smo_solve(&l->svm, SVM_TOLERANCE));
  cblas_dcopy(l->n, l->svm.coefficients, 1, l->c, 1);
  apply(CblasTrans, l->n, l->rank, l->z, l->c, l->v);
  return MR_OK;
}

/* Trains on the rows of l->scaled, starting from l->c. */
static mr_status train_on_scaled(learner *l, int width) {
  mr_smo *svm = &l->svm;
  cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, l->n, width, 1, l->scaled, width, 0,
              svm->kernel, (int)svm->stride);
  mr_smo_mirror_kernel(svm);
  mr_smo_start(svm, l->c);
  return mr_smo_solve(svm, SVM_TOLERANCE);
}

/* Sets v, P and L for these multipliers, and gives g. */
static mr_status choose_axes(learner *l, const double *c, double *bound) {
  const mr_pcs3vm_problem *problem = l->problem;
  apply(CblasTrans, l->n, l->rank, l->z, c, l->v);
  MR_TRY(problem->dense
             ? mr_pcs3vm_dense_axes(problem->coordinates, l->mu, l->v, l->dims, l->values, l->axes)
             : mr_rank_one_eigen(l->diagonal, l->v, l->rank, l->dims, l->values, l->axes));
  *bound = cblas_dasum(l->n, c, 1);
  for (int k = 0; k < l->dims; k++) *bound -= (l->values[k] - l->diagonal[k]) / 2;
  return MR_OK;
}

/* Trains the SVM on P'z, sets w and gives J. */
static mr_status train_in_subspace(learner *l, double *objective) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, l->n, l->dims, l->rank, 1, l->z, l->rank,
              l->axes, l->rank, 0, l->projected, l->dims);
  for (size_t k = 0; k < (size_t)l->n * l->dims; k++) l->scaled[k] = (float)l->projected[k];
  MR_TRY(train_on_scaled(l, l->dims));
  apply(CblasTrans, l->n, l->dims, l->projected, l->svm.coefficients, l->weights);
  apply(CblasNoTrans, l->n, l->dims, l->projected, l->weights, l->trial);
  *objective = squared_length(l->dims, l->weights) / 2;
  for (int i = 0; i < l->n; i++)
    *objective +=
        (l->svm.high[i] - l->svm.low[i]) * fmax(0, 1 - l->labels[i] * (l->trial[i] + l->svm.bias));
  for (size_t k = 0; k < (size_t)l->dims; k++) {
    const double *axis = l->axes + k * l->rank;
    double lost = l->diagonal[k];
    for (int j = 0; j < l->rank; j++) lost -= l->diagonal[j] * axis[j] * axis[j];
    *objective += lost / 2;
  }
  return MR_OK;
}

/* The SVM on the kernel sum_k h_k z_ik z_jk, with h_k = (PP'v)_k / v_k, has g's gradient at the
 * present multipliers. Sets the step towards its solution, and gives the slope of g along it. */
static mr_status find_ascent(learner *l, double *slope) {
  apply(CblasNoTrans, l->dims, l->rank, l->axes, l->v, l->weights);
  apply(CblasTrans, l->dims, l->rank, l->axes, l->weights, l->kept);
  apply(CblasNoTrans, l->n, l->rank, l->z, l->kept, l->trial);
  double negligible = 1e-14 * fabs(l->v[cblas_idamax(l->rank, l->v, 1)]), *roots = l->kept;
  for (int k = 0; k < l->rank; k++)
    roots[k] =
        fabs(l->v[k]) > negligible ? sqrt(fmin(fmax(l->kept[k] / l->v[k], 0), MAX_SHARE)) : 1;
  for (size_t i = 0, at = 0; i < (size_t)l->n; i++)
    for (int k = 0; k < l->rank; k++, at++) l->scaled[at] = (float)(roots[k] * l->z[at]);
  MR_TRY(train_on_scaled(l, l->rank));
  *slope = 0;
  for (int i = 0; i < l->n; i++) {
    l->step[i] = l->svm.coefficients[i] - l->c[i];
    *slope += l->step[i] * (l->labels[i] - l->trial[i]);
  }
  return MR_OK;
}

/* Raises *bound, or leaves it if no step does. */
static mr_status climb(learner *l, double *bound) {
  double slope, reached;
  MR_TRY(find_ascent(l, &slope));
  for (int halvings = 0; halvings <= MAX_HALVINGS && slope > 0; halvings++) {
    double length = ldexp(1, -halvings);
    for (int i = 0; i < l->n; i++)
      l->trial[i] = fmin(fmax(l->c[i] + length * l->step[i], l->svm.low[i]), l->svm.high[i]);
    MR_TRY(choose_axes(l, l->trial, &reached));
    if (reached <= *bound + length * slope / 4) continue;
    cblas_dcopy(l->n, l->trial, 1, l->c, 1);
    *bound = reached;
    break;
  }
  return MR_OK;
}

static mr_status iterate(learner *l, double *direction, mr_pcs3vm_report *report) {
  MR_TRY(choose_axes(l, l->c, &report->bound));
  report->objective = INFINITY;
  for (double previous = -INFINITY; report->bound > previous;) {
    double objective;
    MR_TRY(mr_check_interrupt());
    MR_TRY(train_in_subspace(l, &objective));
    if (objective < report->objective) {
      report->objective = objective;
      report->bias = l->svm.bias;
      apply(CblasTrans, l->dims, l->rank, l->axes, l->weights, direction);
    }
    if (++report->rounds == l->problem->max_rounds ||
        report->objective - report->bound <= CLOSED_GAP * report->objective ||
        report->bound - previous < LEAST_RISE * fabs(report->bound))
      break;
    previous = report->bound;
    MR_TRY(climb(l, &report->bound));
  }
  return MR_OK;
}

typedef struct {
  const mr_pcs3vm_problem *problem;
  mr_matrix directions;
  mr_pcs3vm_report *reports;
} pcs3vm_job;

static mr_status fit_concept(void *context, size_t concept, size_t worker) {
  (void)worker;
  const pcs3vm_job *job = context;
  const mr_pcs3vm_problem *problem = job->problem;
  size_t rank = problem->coordinates.cols, positives = 0;
  double *direction = memset(mr_row(job->directions, concept), 0, rank * sizeof *direction);
  mr_pcs3vm_report *report = memset(&job->reports[concept], 0, sizeof *report);
  __attribute__((cleanup(free_learner)))
  learner l = {.problem = problem, .rank = (int)rank, .dims = (int)mr_min(problem->dims, rank)};
  mr_blas_serial();
  MR_TRY(gather(&l, concept, &positives));
  if (positives == 0 || positives == (size_t)l.n) return MR_OK;
  MR_TRY(train_supervised(&l, positives));
  report->bias = l.svm.bias;
  l.mu = problem->rho * squared_length(l.rank, l.v) / problem->variances[l.dims - 1];
  if (!isnormal(l.mu)) return MR_OK;
  for (size_t k = 0; k < rank; k++) l.diagonal[k] = l.mu * problem->variances[k];
  return iterate(&l, direction, report);
}

mr_status mr_pcs3vm_fit(const mr_pcs3vm_problem *problem, mr_matrix directions,
                        mr_pcs3vm_report *reports) {
  pcs3vm_job job = {problem, directions, reports};
  return mr_parallel_for(problem->labels.cols, fit_concept, &job);
}
