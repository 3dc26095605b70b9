#include "learn/discriminant.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"

/* Up to this size threads take a cohort each; larger ones take turns, to bound the memory. */
enum { SMALL_COHORT = 1024 };

typedef struct {
  mr_matrix labels;
  const int32_t *concepts; /* cohort after cohort */
  const size_t *starts;
  mr_cohort_task *task;
  void *context;
} cohort_job;

static mr_status run_cohort(void *context, size_t index, size_t worker) {
  (void)worker;
  const cohort_job *job = context;
  MR_SCOPED int32_t *rows = mr_allocate(job->labels.rows, sizeof *rows);
  if (!rows) return mr_out_of_memory();
  mr_cohort cohort = {job->labels, rows, job->concepts + job->starts[index], 0,
                      job->starts[index + 1] - job->starts[index]};
  for (size_t i = 0; i < job->labels.rows; i++)
    if (((const int8_t *)mr_row(job->labels, i))[cohort.concepts[0]] != 0)
      rows[cohort.row_count++] = (int32_t)i;
  mr_blas_serial();
  return cohort.row_count > 0 ? job->task(job->context, &cohort) : MR_OK;
}

mr_status mr_for_each_cohort(mr_matrix labels, mr_cohort_task *task, void *context) {
  size_t n = labels.rows, m = labels.cols, placed = 0, cohorts = 0;
  MR_SCOPED bool *labelled = mr_allocate(m * n, sizeof *labelled);
  MR_SCOPED bool *is_placed = mr_allocate_zeroed(m, sizeof *is_placed);
  MR_SCOPED int32_t *concepts = mr_allocate(m, sizeof *concepts);
  MR_SCOPED size_t *starts = mr_allocate(m + 1, sizeof *starts);
  if (!labelled || !is_placed || !concepts || !starts) return mr_out_of_memory();
  for (size_t i = 0; i < n; i++)
    for (size_t c = 0; c < m; c++) labelled[c * n + i] = ((const int8_t *)labels.data)[i * m + c];
  for (size_t first = 0; first < m; first++) {
    if (is_placed[first]) continue;
    starts[cohorts++] = placed;
    for (size_t c = first; c < m; c++)
      if (!is_placed[c] && memcmp(labelled + first * n, labelled + c * n, n) == 0) {
        is_placed[c] = true;
        concepts[placed++] = (int32_t)c;
      }
  }
  starts[cohorts] = placed;
  cohort_job job = {labels, concepts, starts, task, context};
  if (n <= SMALL_COHORT) return mr_parallel_for(cohorts, run_cohort, &job);
  for (size_t index = 0; index < cohorts; index++) MR_TRY(run_cohort(&job, index, 0));
  return MR_OK;
}

void mr_cohort_response(const mr_cohort *cohort, size_t member, double *response) {
  double positives = 0;
  for (size_t i = 0; i < cohort->row_count; i++) {
    const int8_t *labels = mr_row(cohort->labels, cohort->rows[i]);
    positives += response[i] = labels[cohort->concepts[member]] > 0;
  }
  double mean = positives / (double)cohort->row_count;
  for (size_t i = 0; i < cohort->row_count; i++) response[i] -= mean;
}

void mr_cohort_kernel_row(const mr_cohort *cohort, mr_matrix kernel, size_t i, size_t first,
                          size_t count, double *out) {
  enum { RUN = 8 }; /* a fixed length, which compilers turn into vector instructions */
  const float *row = mr_row(kernel, cohort->rows[i]);
  size_t k = 0;
  for (; cohort->row_count == kernel.cols && k + RUN <= count; k += RUN)
    for (size_t step = 0; step < RUN; step++) out[k + step] = row[first + k + step];
  for (; k < count; k++) out[k] = row[cohort->rows[first + k]];
}

void mr_cohort_store(const mr_cohort *cohort, size_t member, const double *values, mr_matrix out) {
  for (size_t i = 0; i < cohort->row_count; i++)
    ((double *)mr_row(out, cohort->rows[i]))[cohort->concepts[member]] = values[i];
}
