/* For p > 1 the weights have a closed-form update, and the many systems that follow are solved by
 * conjugate gradients on one shared factorisation. For p = 1 that update crawls, so each concept
 * takes a few Newton steps instead. */
#include "learn/mkfda.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "learn/blas.h"
#include "learn/cholesky.h"
#include "learn/kernel_set.h"

enum {
  BATCH = 48, /* concepts solved together */
  MAX_UPDATES = 1000,
  MAX_GRADIENT_STEPS = 50,
  MAX_NEWTON_STEPS = 50,
  MAX_HALVINGS = 30,
  MAX_SIMPLEX_MOVES = 100000,
};

typedef struct {
  const mr_matrix *kernels;
  size_t count;
  mr_mkfda_settings settings;
  mr_mkfda_model *model;
} mkfda_job;

/* One concept's progress. */
typedef struct {
  double *response, *c, *residual, *direction;
  double *products; /* K_j c for each kernel, kept in step with c */
  double *weights, *slopes;
  double objective, gap;
  double alignment; /* residual' preconditioned residual */
} fisher;

typedef struct {
  mr_kernel_set set;
  mr_mkfda_settings settings;
  int n, kernels;
  double *start;          /* the starting weights */
  mr_matrix shared, own;  /* factors: at the starting weights, and at one concept's, if needed */
  double *rows, *scratch; /* BATCH vectors, and their products with each kernel */
  double *memory;
  fisher concepts[BATCH];
} solver;

static void free_solver(solver *s) {
  mr_kernel_set_free(&s->set);
  free(s->shared.data);
  free(s->own.data);
  free(s->memory);
}

static double dot(int n, const double *a, const double *b) { return cblas_ddot(n, a, 1, b, 1); }

static mr_status allocate_solver(solver *s, size_t batch) {
  size_t n = s->n, kernels = s->kernels, each = (5 + 2 * kernels) * n + 2 * kernels;
  double *memory = s->memory = mr_allocate(batch * each + kernels, sizeof *memory);
  s->shared = (mr_matrix){mr_allocate(n * n, sizeof(double)), n, n, MR_F64};
  if (!memory || !s->shared.data) return mr_out_of_memory();
  s->start = mr_carve(&memory, kernels);
  s->rows = mr_carve(&memory, batch * n);
  s->scratch = mr_carve(&memory, batch * kernels * n);
  for (fisher *f = s->concepts; f < s->concepts + batch; f++) {
    f->response = mr_carve(&memory, n);
    f->c = mr_carve(&memory, n);
    f->residual = mr_carve(&memory, n);
    f->direction = mr_carve(&memory, n);
    f->products = mr_carve(&memory, kernels * n);
    f->weights = mr_carve(&memory, kernels);
    f->slopes = mr_carve(&memory, kernels);
  }
  return MR_OK;
}

/* Dividing by the largest value keeps high powers in range. */
static double norm(const double *values, int count, double p) {
  double largest = 0, sum = 0;
  for (int j = 0; j < count; j++) largest = fmax(largest, values[j]);
  if (largest == 0 || isinf(p)) return largest;
  for (int j = 0; j < count; j++) sum += pow(values[j] / largest, p);
  return largest * pow(sum, 1 / p);
}

static void normalise_weights(const solver *s, double *weights) {
  cblas_dscal(s->kernels, 1 / norm(weights, s->kernels, s->settings.p), weights, 1);
}

/* Sets s, F and the gap. F is taken as 2a'c - c'Ac, whose error is of second order in c's. */
static void assess(const solver *s, fisher *f) {
  double p = s->settings.p;
  for (int j = 0; j < s->kernels; j++)
    f->slopes[j] = fmax(dot(s->n, f->c, f->products + (size_t)j * s->n), 0);
  double weighted = dot(s->kernels, f->weights, f->slopes);
  f->objective =
      2 * dot(s->n, f->response, f->c) - s->settings.lambda * dot(s->n, f->c, f->c) - weighted;
  f->gap = norm(f->slopes, s->kernels, p > 1 ? p / (p - 1) : INFINITY) - weighted;
}

static bool is_optimal(const solver *s, const fisher *f) {
  return f->gap <= s->settings.tolerance * f->objective;
}

static mr_matrix first_rows(const solver *s, size_t count) {
  return (mr_matrix){s->rows, count, s->n, MR_F64};
}

static double *row_of(const solver *s, size_t k) { return s->rows + k * s->n; }

/* Solves for concepts whose A has this factor. */
static mr_status solve_directly(solver *s, mr_matrix factor, fisher *concepts, size_t count) {
  size_t size = (size_t)s->kernels * s->n;
  for (size_t k = 0; k < count; k++) cblas_dcopy(s->n, concepts[k].response, 1, row_of(s, k), 1);
  MR_TRY(mr_cholesky_solve(factor, first_rows(s, count)));
  for (size_t k = 0; k < count; k++) mr_centre(row_of(s, k), s->n);
  MR_TRY(mr_kernel_set_multiply(&s->set, first_rows(s, count), s->scratch));
  for (size_t k = 0; k < count; k++) {
    cblas_dcopy(s->n, row_of(s, k), 1, concepts[k].c, 1);
    memcpy(concepts[k].products, s->scratch + k * size, size * sizeof(double));
    assess(s, &concepts[k]);
  }
  return MR_OK;
}

static mr_status factor_and_solve(solver *s, fisher *f) {
  if (!s->own.data)
    s->own = (mr_matrix){mr_allocate(1, mr_matrix_bytes(s->shared)), s->n, s->n, MR_F64};
  if (!s->own.data) return mr_out_of_memory();
  MR_TRY(mr_kernel_set_factor(&s->set, f->weights, s->settings.lambda, s->own));
  return solve_directly(s, s->own, f, 1);
}

/* residual -= step * A v, given K_j v for each kernel. */
static void reduce_residual(const solver *s, fisher *f, double step, const double *v,
                            const double *products) {
  cblas_daxpy(s->n, -step * s->settings.lambda, v, 1, f->residual, 1);
  cblas_dgemv(CblasRowMajor, CblasTrans, s->kernels, s->n, -step, products, s->n, f->weights, 1, 1,
              f->residual, 1);
}

/* Gives each concept its next direction, copied to s->rows, and drops those that are solved. */
static mr_status choose_directions(solver *s, fisher **active, size_t *count, bool restart) {
  size_t kept = 0;
  for (size_t k = 0; k < *count; k++) cblas_dcopy(s->n, active[k]->residual, 1, row_of(s, k), 1);
  MR_TRY(mr_cholesky_solve(s->shared, first_rows(s, *count)));
  for (size_t k = 0; k < *count; k++) {
    fisher *f = active[k];
    double *preconditioned = row_of(s, k);
    mr_centre(preconditioned, s->n);
    double alignment = dot(s->n, f->residual, preconditioned);
    if (alignment <= 1e-4 * s->settings.tolerance * f->objective) continue;
    if (!restart) cblas_daxpy(s->n, alignment / f->alignment, f->direction, 1, preconditioned, 1);
    f->alignment = alignment;
    cblas_dcopy(s->n, preconditioned, 1, f->direction, 1);
    cblas_dcopy(s->n, f->direction, 1, row_of(s, kept), 1);
    active[kept++] = f;
  }
  *count = kept;
  return MR_OK;
}

static void advance(const solver *s, fisher *f, const double *products) {
  double curvature = s->settings.lambda * dot(s->n, f->direction, f->direction);
  for (int j = 0; j < s->kernels; j++)
    curvature += f->weights[j] * dot(s->n, f->direction, products + (size_t)j * s->n);
  double step = f->alignment / curvature;
  cblas_daxpy(s->n, step, f->direction, 1, f->c, 1);
  cblas_daxpy(s->kernels * s->n, step, products, 1, f->products, 1);
  reduce_residual(s, f, step, f->direction, products);
}

/* Brings c up to date with new weights. One pass over the kernels serves every concept's step. */
static mr_status conjugate_gradients(solver *s, fisher *const *changed, size_t count) {
  fisher *active[BATCH];
  for (size_t k = 0; k < count; k++) {
    fisher *f = active[k] = changed[k];
    cblas_dcopy(s->n, f->response, 1, f->residual, 1);
    reduce_residual(s, f, 1, f->c, f->products);
  }
  for (size_t step = 0; step < MAX_GRADIENT_STEPS; step++) {
    MR_TRY(choose_directions(s, active, &count, step == 0));
    if (count == 0) return MR_OK;
    MR_TRY(mr_kernel_set_multiply(&s->set, first_rows(s, count), s->scratch));
    for (size_t k = 0; k < count; k++) advance(s, active[k], s->scratch + k * s->kernels * s->n);
  }
  for (size_t k = 0; k < count; k++) MR_TRY(factor_and_solve(s, active[k]));
  return MR_OK;
}

/* beta_j = (beta_j^2 s_j)^(1/(p+1)), rescaled, never raises F. */
static mr_status closed_form_updates(solver *s, size_t batch) {
  for (size_t update = 0; update < MAX_UPDATES; update++) {
    fisher *changed[BATCH];
    size_t count = 0;
    for (fisher *f = s->concepts; f < s->concepts + batch; f++) {
      if (is_optimal(s, f)) continue;
      for (int j = 0; j < s->kernels; j++)
        f->weights[j] = pow(f->weights[j] * f->weights[j] * f->slopes[j], 1 / (s->settings.p + 1));
      normalise_weights(s, f->weights);
      changed[count++] = f;
    }
    if (count == 0) break;
    MR_TRY(conjugate_gradients(s, changed, count));
    for (size_t k = 0; k < count; k++) assess(s, changed[k]);
  }
  return MR_OK;
}

/* Minimises a quadratic on the simplex, from `weights`, where its gradient is `gradient`. */
static void minimise_on_simplex(const solver *s, const double *hessian, double *gradient,
                                double *weights, double precision) {
  size_t count = s->kernels;
  for (size_t move = 0; move < MAX_SIMPLEX_MOVES; move++) {
    size_t from = count, to = count;
    for (size_t j = 0; j < count; j++) {
      if (weights[j] > 0 && (from == count || gradient[j] > gradient[from])) from = j;
      if (s->start[j] > 0 && (to == count || gradient[j] < gradient[to])) to = j;
    }
    if (from == count || to == count || gradient[from] - gradient[to] <= precision) return;
    const double *giver = hessian + from * count, *taker = hessian + to * count;
    double curvature = fmax(giver[from] - 2 * giver[to] + taker[to], 0);
    double amount = fmin((gradient[from] - gradient[to]) / curvature, weights[from]);
    weights[from] -= amount;
    weights[to] += amount;
    for (size_t j = 0; j < count; j++) gradient[j] += amount * (taker[j] - giver[j]);
  }
}

/* The Hessian of F is 2 G'A^-1 G, where G's columns are the K_j c. */
static mr_status newton_steps(solver *s, fisher *f) {
  size_t kernels = s->kernels;
  MR_SCOPED double *hessian = mr_allocate(kernels * (kernels + 3), sizeof *hessian);
  if (!hessian) return mr_out_of_memory();
  double *gradient = hessian + kernels * kernels, *old = gradient + kernels, *aim = old + kernels;
  for (size_t step = 0; step < MAX_NEWTON_STEPS && !is_optimal(s, f); step++) {
    mr_matrix solved = {s->scratch, kernels, s->n, MR_F64};
    memcpy(solved.data, f->products, mr_matrix_bytes(solved));
    MR_TRY(mr_cholesky_solve(step == 0 ? s->shared : s->own, solved));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, s->kernels, s->kernels, s->n, 2,
                f->products, s->n, solved.data, s->n, 0, hessian, s->kernels);
    for (size_t j = 0; j < kernels; j++) {
      gradient[j] = -f->slopes[j];
      old[j] = aim[j] = f->weights[j];
    }
    double before = f->objective;
    minimise_on_simplex(s, hessian, gradient, aim, 1e-2 * s->settings.tolerance * before);
    for (int halvings = 0; f->objective >= before; halvings++) {
      if (halvings == MAX_HALVINGS) return MR_OK;
      for (size_t j = 0; j < kernels; j++)
        f->weights[j] = old[j] + ldexp(aim[j] - old[j], -halvings);
      MR_TRY(factor_and_solve(s, f));
    }
  }
  return MR_OK;
}

static void store(const solver *s, const fisher *f, size_t member, mr_mkfda_model *model) {
  size_t concept = s->set.cohort->concepts[member];
  mr_cohort_store(s->set.cohort, member, f->c, model->coefficients);
  for (size_t j = 0; j < s->set.count; j++) {
    double multiplier = f->weights[j] * s->set.scales[j];
    ((double *)mr_row(model->weights, j))[concept] = f->weights[j];
    ((double *)mr_row(model->multipliers, j))[concept] = multiplier;
    model->bias[concept] -= multiplier * dot(s->n, f->c, s->set.means + j * s->n);
  }
  model->gaps[concept] = f->objective > 0 ? f->gap / f->objective : 0;
}

static mr_status fit_batch(solver *s, size_t first, size_t batch, mr_mkfda_model *model) {
  for (size_t k = 0; k < batch; k++) {
    mr_cohort_response(s->set.cohort, first + k, s->concepts[k].response);
    cblas_dcopy(s->kernels, s->start, 1, s->concepts[k].weights, 1);
  }
  MR_TRY(solve_directly(s, s->shared, s->concepts, batch));
  if (s->settings.p > 1) MR_TRY(closed_form_updates(s, batch));
  for (size_t k = 0; k < batch; k++) {
    if (s->settings.p == 1) MR_TRY(newton_steps(s, &s->concepts[k]));
    store(s, &s->concepts[k], first + k, model);
  }
  return MR_OK;
}

static mr_status fit_cohort(void *context, const mr_cohort *cohort) {
  const mkfda_job *job = context;
  __attribute__((cleanup(free_solver)))
  solver s = {.settings = job->settings, .n = (int)cohort->row_count, .kernels = (int)job->count};
  MR_TRY(mr_kernel_set_create(&s.set, cohort, job->kernels, job->count));
  MR_TRY(allocate_solver(&s, mr_min(BATCH, cohort->concept_count)));
  for (size_t j = 0; j < job->count; j++) s.start[j] = s.set.scales[j] > 0;
  if (norm(s.start, s.kernels, 1) == 0)
    return mr_fail(MR_EDATA, "every kernel is constant on the labelled examples, so nothing tells "
                             "them apart");
  normalise_weights(&s, s.start);
  MR_TRY(mr_kernel_set_factor(&s.set, s.start, s.settings.lambda, s.shared));
  for (size_t first = 0; first < cohort->concept_count; first += BATCH)
    MR_TRY(fit_batch(&s, first, mr_min(BATCH, cohort->concept_count - first), job->model));
  return MR_OK;
}

mr_status mr_mkfda_fit(const mr_matrix *kernels, size_t count, mr_matrix labels,
                       mr_mkfda_settings settings, mr_mkfda_model *model) {
  mkfda_job job = {kernels, count, settings, model};
  return mr_for_each_cohort(labels, fit_cohort, &job);
}
