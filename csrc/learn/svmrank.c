#include "learn/svmrank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"

enum { MAX_CUTS = 2000, MAX_MOVES = 100000, ROWS_PER_TASK = 2048 };

typedef struct {
  double key; /* the grade while grouping, then the score */
  int32_t query, row;
  int32_t level; /* rank of the grade within the query, from 1 */
} item;

typedef struct {
  size_t first, count, levels;
  double weight; /* of each of its pairs in R */
} query;

/* The items sorted by query, and the queries that have pairs, cut into tasks. */
typedef struct {
  mr_matrix features;
  item *items;
  query *queries;
  size_t *task_starts, tasks;
  int32_t *trees;
  double *cuts; /* each task's share of (a, c), where R(w) = c - a'w */
  const double *weights;
} ranking;

static void free_ranking(ranking *data) {
  free(data->items);
  free(data->queries);
  free(data->task_starts);
  free(data->trees);
  free(data->cuts);
}

static int compare_items(const void *left, const void *right) {
  const item *a = left, *b = right;
  if (a->query != b->query) return a->query < b->query ? -1 : 1;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return a->row - b->row;
}

static item *sorted_items(const int32_t *queries, const double *grades, size_t count) {
  item *items = mr_allocate(count, sizeof *items);
  if (!items) return NULL;
  for (size_t i = 0; i < count; i++)
    items[i] = (item){.key = grades ? grades[i] : 0, .query = queries[i], .row = (int32_t)i};
  qsort(items, count, sizeof *items, compare_items);
  return items;
}

static size_t query_length(const item *items, size_t remaining) {
  size_t count = 1;
  while (count < remaining && items[count].query == items[0].query) count++;
  return count;
}

mr_status mr_scale_per_query(mr_matrix features, const int32_t *queries, mr_matrix scaled) {
  MR_SCOPED item *items = sorted_items(queries, NULL, features.rows);
  MR_SCOPED double *low = mr_allocate(2 * features.cols, sizeof *low);
  if (!items || !low) return mr_out_of_memory();
  double *high = low + features.cols;
  for (size_t first = 0, count; first < features.rows; first += count) {
    count = query_length(items + first, features.rows - first);
    for (size_t i = first; i < first + count; i++) {
      const double *x = mr_row(features, items[i].row);
      for (size_t j = 0; j < features.cols; j++) {
        if (i == first || x[j] < low[j]) low[j] = x[j];
        if (i == first || x[j] > high[j]) high[j] = x[j];
      }
    }
    for (size_t i = first; i < first + count; i++) {
      const double *x = mr_row(features, items[i].row);
      double *out = mr_row(scaled, items[i].row);
      for (size_t j = 0; j < features.cols; j++)
        out[j] = high[j] > low[j] ? (x[j] - low[j]) / (high[j] - low[j]) : 0;
    }
  }
  return MR_OK;
}

/* Numbers the grades of one query's items, which are sorted by grade, and counts its pairs. */
static double assign_levels(item *items, query *group) {
  double pairs = 0;
  for (size_t i = 0, lower = 0; i < group->count; i++) {
    if (i == 0 || items[i].key != items[i - 1].key) {
      lower = i;
      group->levels++;
    }
    items[i].level = (int32_t)group->levels;
    pairs += (double)lower;
  }
  return pairs;
}

static mr_status prepare(const mr_rank_problem *problem, ranking *data) {
  size_t rows = problem->features.rows, all = 0, kept = 0, task_rows = 0;
  size_t most_tasks = rows / ROWS_PER_TASK + 1;
  data->features = problem->features;
  data->items = sorted_items(problem->queries, problem->grades, rows);
  data->queries = mr_allocate(rows / 2, sizeof *data->queries);
  data->task_starts = mr_allocate(most_tasks + 1, sizeof *data->task_starts);
  data->trees = mr_allocate(rows, sizeof *data->trees);
  data->cuts = mr_allocate(most_tasks * (problem->features.cols + 1), sizeof *data->cuts);
  if (!data->items || !data->queries || !data->task_starts || !data->trees || !data->cuts)
    return mr_out_of_memory();
  for (size_t first = 0; first < rows; all++) {
    query group = {.first = first, .count = query_length(data->items + first, rows - first)};
    double pairs = assign_levels(data->items + first, &group);
    first += group.count;
    if (pairs == 0) continue;
    if (task_rows == 0) data->task_starts[data->tasks++] = kept;
    task_rows = task_rows + group.count < ROWS_PER_TASK ? task_rows + group.count : 0;
    group.weight = problem->per_query ? 1 / pairs : 1;
    data->queries[kept++] = group;
  }
  if (kept == 0)
    return mr_fail(MR_EDATA, "no query has items of two different grades, so there is no order "
                             "to learn");
  data->task_starts[data->tasks] = kept;
  for (size_t q = 0; q < kept; q++) data->queries[q].weight /= (double)all;
  return MR_OK;
}

/* A Fenwick tree of counts by level makes a query cost n log n however many grades it has. */
static void tree_add(int32_t *tree, size_t levels, size_t level) {
  for (; level <= levels; level += level & -level) tree[level - 1]++;
}

static int32_t tree_count_up_to(const int32_t *tree, size_t level) {
  int32_t count = 0;
  for (; level > 0; level &= level - 1) count += tree[level - 1];
  return count;
}

static bool within_margin(const item *upper, const item *lower) {
  return lower->key > upper->key - 1;
}

static void add_query_to_cut(const ranking *data, const query *group, double *cut) {
  item *items = data->items + group->first;
  int32_t *tree = data->trees + group->first;
  int dims = (int)data->features.cols;
  for (size_t i = 0; i < group->count; i++)
    items[i].key = cblas_ddot(dims, mr_row(data->features, items[i].row), 1, data->weights, 1);
  qsort(items, group->count, sizeof *items, compare_items);

  memset(tree, 0, group->levels * sizeof *tree);
  for (size_t i = group->count, next = i; i-- > 0;) {
    while (next > 0 && within_margin(&items[i], &items[next - 1]))
      tree_add(tree, group->levels, items[--next].level);
    double as_upper = group->weight * tree_count_up_to(tree, items[i].level - 1);
    cblas_daxpy(dims, as_upper, mr_row(data->features, items[i].row), 1, cut, 1);
    cut[dims] += as_upper;
  }
  memset(tree, 0, group->levels * sizeof *tree);
  for (size_t j = 0, next = 0; j < group->count; j++) {
    while (next < group->count && within_margin(&items[next], &items[j]))
      tree_add(tree, group->levels, items[next++].level);
    double as_lower = group->weight * ((double)next - tree_count_up_to(tree, items[j].level));
    cblas_daxpy(dims, -as_lower, mr_row(data->features, items[j].row), 1, cut, 1);
  }
}

static mr_status cut_task(void *context, size_t task, size_t worker) {
  (void)worker;
  const ranking *data = context;
  size_t width = data->features.cols + 1;
  double *cut = memset(data->cuts + task * width, 0, width * sizeof *cut);
  mr_blas_serial();
  for (size_t q = data->task_starts[task]; q < data->task_starts[task + 1]; q++)
    add_query_to_cut(data, &data->queries[q], cut);
  return MR_OK;
}

/* The plane c - a'w that touches R at `weights` and lies below it everywhere. */
static mr_status find_cut(ranking *data, const double *weights, double *slope, double *offset) {
  size_t dims = data->features.cols;
  data->weights = weights;
  MR_TRY(mr_parallel_for(data->tasks, cut_task, data));
  for (size_t task = 1; task < data->tasks; task++)
    cblas_daxpy((int)dims + 1, 1, data->cuts + task * (dims + 1), 1, data->cuts, 1);
  memcpy(slope, data->cuts, dims * sizeof *slope);
  *offset = data->cuts[dims];
  return MR_OK;
}

mr_status mr_svmrank_loss(const mr_rank_problem *problem, const double *weights, double *loss,
                          double *subgradient) {
  __attribute__((cleanup(free_ranking))) ranking data = {0};
  int dims = (int)problem->features.cols;
  MR_TRY(prepare(problem, &data));
  MR_TRY(find_cut(&data, weights, subgradient, loss));
  cblas_dscal(dims, -1, subgradient, 1);
  *loss += cblas_ddot(dims, subgradient, 1, weights, 1);
  return MR_OK;
}

/* The dual over the cuts so far: maximise sum share_t c_t - |w|^2/2, with w = sum share_t a_t and
 * shares >= 0 summing to C. */
typedef struct {
  size_t count;
  double shares[MAX_CUTS], offsets[MAX_CUTS];
  double violations[MAX_CUTS];         /* c_t - a_t'w */
  double products[MAX_CUTS][MAX_CUTS]; /* a_s'a_t; only the pages in use are touched */
} planes;

static double curvature(const planes *cuts, size_t s, size_t t) {
  return fmax(cuts->products[s][s] - 2 * cuts->products[s][t] + cuts->products[t][t], 1e-300);
}

/* Moves share to the most violated cut from the donor that gains most, until the gap is small. */
static void improve_shares(planes *cuts, double wanted_gap) {
  for (size_t move = 0; move < MAX_MOVES; move++) {
    size_t to = 0, from = 0;
    for (size_t t = 1; t < cuts->count; t++)
      if (cuts->violations[t] > cuts->violations[to]) to = t;
    double gap = 0, best_gain = 0, amount = 0;
    for (size_t t = 0; t < cuts->count; t++) {
      if (cuts->shares[t] == 0) continue;
      double slope = cuts->violations[to] - cuts->violations[t], bend = curvature(cuts, to, t);
      double step = fmin(slope / bend, cuts->shares[t]), gain = step * (slope - step * bend / 2);
      gap += cuts->shares[t] * slope;
      if (gain > best_gain) {
        best_gain = gain;
        from = t;
        amount = step;
      }
    }
    if (gap <= wanted_gap || amount == 0) return;
    cuts->shares[to] += amount;
    cuts->shares[from] -= amount;
    for (size_t t = 0; t < cuts->count; t++)
      cuts->violations[t] -= amount * (cuts->products[to][t] - cuts->products[from][t]);
  }
}

mr_status mr_svmrank_fit(const mr_rank_problem *problem, double cost, double tolerance,
                         double *weights, mr_rank_report *report) {
  __attribute__((cleanup(free_ranking))) ranking data = {0};
  int dims = (int)problem->features.cols;
  MR_TRY(prepare(problem, &data));
  MR_SCOPED planes *cuts = mr_allocate(1, sizeof *cuts);
  MR_SCOPED double *slopes = mr_allocate((size_t)MAX_CUTS * dims, sizeof *slopes);
  MR_SCOPED double *w = mr_allocate_zeroed(dims, sizeof *w);
  if (!cuts || !slopes || !w) return mr_out_of_memory();

  /* The first cut is R >= 0. */
  memset(slopes, 0, dims * sizeof *slopes);
  cuts->shares[0] = cost;
  cuts->offsets[0] = cuts->violations[0] = cuts->products[0][0] = 0;
  *report = (mr_rank_report){.objective = INFINITY};
  for (cuts->count = 1; cuts->count < MAX_CUTS;) {
    size_t t = cuts->count++;
    double *slope = slopes + t * dims, half_square = cblas_ddot(dims, w, 1, w, 1) / 2;
    MR_TRY(find_cut(&data, w, slope, &cuts->offsets[t]));
    cuts->shares[t] = 0;
    cuts->violations[t] = cuts->offsets[t] - cblas_ddot(dims, slope, 1, w, 1);
    for (size_t s = 0; s <= t; s++)
      cuts->products[s][t] = cuts->products[t][s] =
          cblas_ddot(dims, slope, 1, slopes + s * dims, 1);
    double objective = half_square + cost * cuts->violations[t];
    if (!isfinite(objective + cuts->products[t][t]))
      return mr_fail(MR_EDATA, "the features are too large to learn from; scale them");
    if (objective < report->objective) {
      report->objective = objective;
      memcpy(weights, w, dims * sizeof *w);
    }
    double dual = cblas_ddot((int)t, cuts->shares, 1, cuts->offsets, 1) - half_square;
    report->gap = report->objective - dual;
    report->cuts = t;
    if (report->gap <= tolerance * report->objective) break;
    improve_shares(cuts, report->gap / 10);
    cblas_dgemv(CblasRowMajor, CblasTrans, (int)cuts->count, dims, 1, slopes, dims, cuts->shares, 1,
                0, w, 1);
  }
  return MR_OK;
}
