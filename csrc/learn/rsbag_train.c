/* Columns whose samples overlap are trained as one batch, on one distance matrix for each space.
 * It serves every fold and grid point of them all. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "learn/ap.h"
#include "learn/kernel.h"
#include "learn/rsbag.h"
#include "learn/smo.h"

enum { MAX_BATCH_ROWS = 4096 };

static const double TOLERANCE = 1e-3; /* LIBSVM's default */

mr_status mr_rsbag_draw(mr_matrix labels, size_t samples, uint64_t seed, mr_matrix draws) {
  MR_SCOPED size_t *members = mr_allocate(labels.rows, sizeof *members);
  if (!members) return mr_out_of_memory();
  int32_t *counts = memset(draws.data, 0, mr_matrix_bytes(draws));
  for (size_t column = 0; column < labels.cols; column++) {
    size_t positives = 0, negatives = 0, last = labels.rows - 1;
    for (size_t at = column; at < labels.rows * labels.cols; at += labels.cols) {
      int8_t label = ((const int8_t *)labels.data)[at];
      if (label > 0) members[positives++] = at;
      if (label < 0) members[last - negatives++] = at;
    }
    mr_random random = mr_random_stream(seed, column);
    for (size_t k = 0; positives > 0 && negatives > 0 && k < samples; k++) {
      counts[members[mr_random_below(&random, positives)]]++;
      counts[members[last - mr_random_below(&random, negatives)]]--;
    }
  }
  return MR_OK;
}

typedef struct {
  mr_matrix features, draws, folds;
  const mr_rsbag_grid *grid;
  mr_rsbag_base *bases;
  double *grid_ap;
  size_t first_column, columns;
  int32_t *rows; /* the examples that any column of the batch drew */
  size_t row_count;
  float *distances; /* row_count x row_count for each space */
} batch;

static int32_t draws_of(const batch *b, size_t row, size_t column) {
  return ((const int32_t *)mr_row(b->draws, row))[column];
}

/* One column's distinct examples, and an SVM on them. */
typedef struct {
  size_t count;
  int32_t *places; /* in the batch's rows */
  int32_t *draws;
  int8_t *labels, *folds;
  float *scores;
  mr_smo svm;
} sample;

static void free_sample(sample *s) {
  free(s->places);
  free(s->labels);
  free(s->scores);
  mr_smo_free(&s->svm);
}

#define SCOPED_SAMPLE __attribute__((cleanup(free_sample))) sample

/* `kernel` numbers the pairs of a space and a gamma. */
static mr_status load_sample(const batch *b, size_t column, size_t kernel, sample *s) {
  size_t size = b->row_count;
  s->places = mr_allocate(2 * size, sizeof *s->places);
  s->labels = mr_allocate(2 * size, sizeof *s->labels);
  s->scores = mr_allocate(size, sizeof *s->scores);
  if (!s->places || !s->labels || !s->scores) return mr_out_of_memory();
  s->draws = s->places + size;
  s->folds = s->labels + size;
  for (size_t place = 0; place < size; place++) {
    int32_t draws = draws_of(b, b->rows[place], column);
    if (draws == 0) continue;
    s->places[s->count] = (int32_t)place;
    s->draws[s->count] = draws;
    s->labels[s->count] = draws > 0 ? 1 : -1;
    s->folds[s->count++] = b->folds.rows ? ((int8_t *)mr_row(b->folds, b->rows[place]))[column] : 0;
  }
  MR_TRY(mr_smo_create(&s->svm, s->labels, s->count));
  const float *distances = b->distances + kernel / b->grid->gamma_count * size * size;
  float factor = (float)-b->grid->gammas[kernel % b->grid->gamma_count];
  for (size_t i = 0; i < s->count; i++) {
    const float *from = distances + s->places[i] * size;
    float *row = s->svm.kernel + i * s->svm.stride;
    for (size_t k = 0; k <= i; k++) row[k] = factor * from[s->places[k]];
    mr_exponentiate(row, i + 1);
  }
  mr_smo_mirror_kernel(&s->svm);
  return MR_OK;
}

/* `setting` numbers the pairs of a ratio and a cost. Fold 0 holds nothing out. */
static mr_status solve(const mr_rsbag_grid *grid, size_t setting, int fold, sample *s) {
  double cost = grid->costs[setting % grid->cost_count];
  double positive_cost = cost * grid->ratios[setting / grid->cost_count];
  for (size_t i = 0; i < s->count; i++) {
    double total = s->draws[i] * (s->draws[i] > 0 ? positive_cost : -cost);
    mr_smo_set_cost(&s->svm, i, fold > 0 && s->folds[i] == fold ? 0 : total);
  }
  return mr_smo_solve(&s->svm, TOLERANCE);
}

static bool leaves_both_classes(const sample *s, int fold) {
  bool held_positive = false, positive = false, negative = false;
  for (size_t i = 0; i < s->count; i++) {
    held_positive |= s->folds[i] == fold && s->labels[i] > 0;
    positive |= s->folds[i] != fold && s->labels[i] > 0;
    negative |= s->folds[i] != fold && s->labels[i] < 0;
  }
  return held_positive && positive && negative;
}

static mr_status validate_kernel(void *context, size_t task, size_t worker) {
  (void)worker;
  const batch *b = context;
  const mr_rsbag_grid *grid = b->grid;
  size_t kernels = grid->space_count * grid->gamma_count;
  size_t settings = grid->ratio_count * grid->cost_count, column = b->first_column + task / kernels;
  double *mean_ap = b->grid_ap + (column * kernels + task % kernels) * settings, folds = 0;
  SCOPED_SAMPLE s = {0};
  MR_TRY(load_sample(b, column, task % kernels, &s));
  int last_fold = 0;
  for (size_t i = 0; i < s.count; i++) last_fold = s.folds[i] > last_fold ? s.folds[i] : last_fold;
  memset(mean_ap, 0, settings * sizeof *mean_ap);
  for (int fold = 1; fold <= last_fold; fold++) {
    if (!leaves_both_classes(&s, fold)) continue;
    folds++;
    for (size_t setting = 0; setting < settings; setting++) {
      /* Costs ascend, so each solution is a feasible start for the next. */
      if (setting % grid->cost_count == 0) mr_smo_start(&s.svm, NULL);
      MR_TRY(solve(grid, setting, fold, &s));
      for (size_t i = 0; i < s.count; i++)
        s.scores[i] = s.folds[i] == fold ? (float)mr_smo_decision(&s.svm, i) : NAN;
      double ap;
      MR_TRY(mr_labelled_ap(s.scores, s.labels, s.count, 1, &ap));
      mean_ap[setting] += ap;
    }
  }
  for (size_t k = 0; k < settings; k++) mean_ap[k] = folds > 0 ? mean_ap[k] / folds : NAN;
  return MR_OK;
}

static mr_status train_column(void *context, size_t task, size_t worker) {
  (void)worker;
  const batch *b = context;
  size_t column = b->first_column + task, points = mr_rsbag_points(b->grid);
  size_t settings = b->grid->ratio_count * b->grid->cost_count;
  mr_rsbag_base *base = &b->bases[column];
  base->ap = NAN;
  if (b->folds.rows) {
    const double *ap = b->grid_ap + column * points;
    for (size_t point = 0; point < points; point++)
      if (ap[point] > ap[base->point]) base->point = point;
    base->ap = ap[base->point];
  }
  SCOPED_SAMPLE s = {0};
  MR_TRY(load_sample(b, column, base->point / settings, &s));
  base->count = 0;
  base->bias = 0;
  if (s.count == 0) return MR_OK;
  mr_smo_start(&s.svm, NULL);
  MR_TRY(solve(b->grid, base->point % settings, 0, &s));
  base->bias = s.svm.bias;
  for (size_t i = 0; i < s.count; i++) {
    if (s.svm.coefficients[i] == 0) continue;
    base->rows[base->count] = b->rows[s.places[i]] + 1;
    base->coefficients[base->count++] = (float)s.svm.coefficients[i];
  }
  return MR_OK;
}

static bool needs_space(const batch *b, size_t space) {
  size_t points_a_space = mr_rsbag_points(b->grid) / b->grid->space_count;
  for (size_t k = 0; k < b->columns; k++)
    if (b->bases[b->first_column + k].point / points_a_space == space) return true;
  return b->folds.rows > 0;
}

static mr_status train_batch(batch *b) {
  size_t size = b->row_count, spaces = b->grid->space_count;
  MR_SCOPED float *values = mr_allocate(size * b->features.cols, sizeof *values);
  MR_SCOPED float *distances = b->distances = mr_allocate(spaces * size * size, sizeof(float));
  if (!values || !distances) return mr_out_of_memory();
  mr_matrix rows = {values, size, b->features.cols, MR_F32};
  for (size_t space = 0; space < spaces && size > 0; space++) {
    if (!needs_space(b, space)) continue;
    for (size_t i = 0; i < size; i++)
      mr_space_read(&b->grid->spaces[space], b->features, b->rows[i], mr_row(rows, i));
    MR_TRY(mr_pairwise_squared(rows, rows,
                               (mr_matrix){distances + space * size * size, size, size, MR_F32}));
  }
  if (b->folds.rows)
    MR_TRY(mr_parallel_for(b->columns * spaces * b->grid->gamma_count, validate_kernel, b));
  return mr_parallel_for(b->columns, train_column, b);
}

/* Takes columns for as long as their joint matrix is no larger than separate ones would be. */
static void gather_batch(batch *b, bool *taken) {
  size_t separate = 0;
  memset(taken, 0, b->draws.rows);
  for (b->columns = b->row_count = 0; b->first_column + b->columns < b->draws.cols; b->columns++) {
    size_t column = b->first_column + b->columns, own = 0, joint = b->row_count;
    for (size_t row = 0; row < b->draws.rows; row++) {
      if (draws_of(b, row, column) == 0) continue;
      own++;
      if (!taken[row]) b->rows[joint++] = (int32_t)row;
    }
    separate += own * own;
    if (b->columns > 0 && (joint * joint > separate || joint > MAX_BATCH_ROWS)) break;
    while (b->row_count < joint) taken[b->rows[b->row_count++]] = true;
  }
  for (size_t row = 0, place = 0; row < b->draws.rows; row++)
    if (taken[row]) b->rows[place++] = (int32_t)row;
}

mr_status mr_rsbag_train(mr_matrix features, mr_matrix draws, mr_matrix folds,
                         const mr_rsbag_grid *grid, mr_rsbag_base *bases, double *grid_ap) {
  MR_SCOPED int32_t *rows = mr_allocate(draws.rows, sizeof *rows);
  MR_SCOPED bool *taken = mr_allocate(draws.rows, sizeof *taken);
  if (!rows || !taken) return mr_out_of_memory();
  batch b = {features, draws, folds, grid, bases, grid_ap, .rows = rows};
  for (; b.first_column < draws.cols; b.first_column += b.columns) {
    gather_batch(&b, taken);
    MR_TRY(train_batch(&b));
  }
  return MR_OK;
}
