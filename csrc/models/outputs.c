#include "models/outputs.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { ROWS_A_TASK = 256 };

static double length_of(const float *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += (double)values[i] * values[i];
  return sqrt(sum);
}

void mr_unit_rows(mr_matrix rows, mr_matrix out) {
  for (size_t r = 0; r < rows.rows; r++) {
    const float *from = mr_row(rows, r);
    float *to = mr_row(out, r);
    double length = length_of(from, rows.cols);
    for (size_t i = 0; i < rows.cols; i++) to[i] = length == 0 ? 0 : (float)(from[i] / length);
  }
}

typedef struct {
  mr_matrix rows;
  const float *query;
  float *out;
} cosine_job;

/* Memory limits this loop, so it has no tuned variant. */
static mr_status cosine_task(void *context, size_t index, size_t worker) {
  (void)worker;
  const cosine_job *work = context;
  size_t dims = work->rows.cols, end = mr_min((index + 1) * ROWS_A_TASK, work->rows.rows);
  double query_length = length_of(work->query, dims);
  for (size_t r = index * ROWS_A_TASK; r < end; r++) {
    const float *row = mr_row(work->rows, r), *query = work->query;
    float dot = 0, square = 0;
#pragma omp simd simdlen(16) reduction(+ : dot, square)
    for (size_t i = 0; i < dims; i++) {
      dot += row[i] * query[i];
      square += row[i] * row[i];
    }
    double lengths = query_length * sqrtf(square);
    work->out[r] = lengths == 0 ? 0 : (float)(dot / lengths);
  }
  return MR_OK;
}

mr_status mr_cosines(mr_matrix rows, const float *query, float *out) {
  return mr_parallel_for(mr_ceil_div(rows.rows, ROWS_A_TASK), cosine_task,
                         &(cosine_job){rows, query, out});
}

typedef struct {
  mr_matrix logits, out;
  size_t first_rival;
} odds_job;

static size_t highest(const float *values, size_t first, size_t end, size_t skipped) {
  size_t best = first == skipped ? first + 1 : first;
  for (size_t k = best + 1; k < end; k++)
    if (k != skipped && values[k] > values[best]) best = k;
  return best;
}

static double log_sum_exp(const float *values, size_t first, size_t end, size_t skipped) {
  double top = values[highest(values, first, end, skipped)], sum = 0;
  for (size_t k = first; k < end; k++) sum += k == skipped ? 0 : exp(values[k] - top);
  return top + log(sum);
}

/* Taking a rival out of the total would cancel for the leader, whose sum is therefore redone. */
static mr_status odds_task(void *context, size_t row, size_t worker) {
  (void)worker;
  const odds_job *work = context;
  const float *x = mr_row(work->logits, row);
  float *out = mr_row(work->out, row);
  size_t first = work->first_rival, end = work->logits.cols, leader = highest(x, first, end, end);
  double total = log_sum_exp(x, first, end, end);
  for (size_t j = 0; j < work->out.cols; j++) {
    double rivals = j < first     ? total
                    : j == leader ? log_sum_exp(x, first, end, j)
                                  : total + log1p(-exp(x[j] - total));
    out[j] = (float)(x[j] - rivals);
  }
  return MR_OK;
}

mr_status mr_log_odds(mr_matrix logits, size_t first_rival, mr_matrix out) {
  if (out.cols > logits.cols || first_rival + (first_rival < out.cols) >= logits.cols)
    return mr_fail(MR_EARGUMENT, "every class needs a rival");
  return mr_parallel_for(logits.rows, odds_task, &(odds_job){logits, out, first_rival});
}
