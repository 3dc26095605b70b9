#include "learn/srkda.h"

#include <lapacke.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/cholesky.h"
#include "learn/discriminant.h"

enum { ROWS_PER_TASK = 64 };

typedef struct {
  mr_matrix kernel, out;
  double delta;
  const int32_t *groups; /* NULL asks for coefficients */
} srkda_job;

typedef struct {
  const srkda_job *job;
  const mr_cohort *cohort;
  mr_matrix matrix, solutions;
} ridge_system;

static mr_status fill_rows(void *context, size_t task, size_t worker) {
  (void)worker;
  const ridge_system *system = context;
  size_t first = task * ROWS_PER_TASK;
  for (size_t i = first; i < mr_min(first + ROWS_PER_TASK, system->matrix.rows); i++) {
    double *row = mr_row(system->matrix, i);
    mr_cohort_kernel_row(system->cohort, system->job->kernel, i, 0, i + 1, row);
    row[i] += system->job->delta;
  }
  return MR_OK;
}

/* Replaces c_I by (G_II)^-1 c_I for each concept. The system's lower triangle holds G. */
static mr_status correct_group(const ridge_system *system, const size_t *members, size_t size) {
  size_t concepts = system->solutions.rows;
  MR_SCOPED double *memory = mr_allocate((size + concepts) * size, sizeof *memory);
  if (!memory) return mr_out_of_memory();
  mr_matrix block = {memory, size, size, MR_F64};
  mr_matrix parts = {memory + size * size, concepts, size, MR_F64};
  for (size_t i = 0; i < size; i++) {
    const double *inverse = mr_row(system->matrix, members[i]);
    for (size_t k = 0; k <= i; k++) memory[i * size + k] = inverse[members[k]];
    for (size_t c = 0; c < concepts; c++)
      ((double *)mr_row(parts, c))[i] = ((double *)mr_row(system->solutions, c))[members[i]];
  }
  MR_TRY(mr_cholesky(block));
  MR_TRY(mr_cholesky_solve(block, parts));
  for (size_t i = 0; i < size; i++)
    for (size_t c = 0; c < concepts; c++)
      ((double *)mr_row(system->solutions, c))[members[i]] = ((double *)mr_row(parts, c))[i];
  return MR_OK;
}

/* Turns the solutions into held-out scores. */
static mr_status leave_groups_out(const ridge_system *system) {
  const mr_cohort *cohort = system->cohort;
  const int32_t *groups = system->job->groups;
  size_t n = cohort->row_count;
  MR_SCOPED size_t *members = mr_allocate(n, sizeof *members);
  MR_SCOPED bool *done = mr_allocate_zeroed(n, sizeof *done);
  MR_SCOPED double *response = mr_allocate(n, sizeof *response);
  if (!members || !done || !response) return mr_out_of_memory();
  LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', (int)n, system->matrix.data, (int)n);
  for (size_t first = 0; first < n; first++) {
    size_t size = 0;
    if (done[first]) continue;
    for (size_t i = first; i < n; i++)
      if (groups[cohort->rows[i]] == groups[cohort->rows[first]]) {
        members[size++] = i;
        done[i] = true;
      }
    MR_TRY(correct_group(system, members, size));
  }
  for (size_t c = 0; c < cohort->concept_count; c++) {
    double *scores = mr_row(system->solutions, c);
    mr_cohort_response(cohort, c, response);
    for (size_t i = 0; i < n; i++) scores[i] = response[i] - scores[i];
  }
  return MR_OK;
}

static mr_status solve_cohort(void *context, const mr_cohort *cohort) {
  const srkda_job *job = context;
  size_t n = cohort->row_count, concepts = cohort->concept_count;
  MR_SCOPED double *memory = mr_allocate((n + concepts) * n, sizeof *memory);
  if (!memory) return mr_out_of_memory();
  ridge_system system = {
      job, cohort, {memory, n, n, MR_F64}, {memory + n * n, concepts, n, MR_F64}};
  MR_TRY(mr_parallel_for(mr_ceil_div(n, ROWS_PER_TASK), fill_rows, &system));
  MR_TRY(mr_cholesky(system.matrix));
  for (size_t c = 0; c < concepts; c++) mr_cohort_response(cohort, c, mr_row(system.solutions, c));
  MR_TRY(mr_cholesky_solve(system.matrix, system.solutions));
  if (job->groups) MR_TRY(leave_groups_out(&system));
  for (size_t c = 0; c < concepts; c++)
    mr_cohort_store(cohort, c, mr_row(system.solutions, c), job->out);
  return MR_OK;
}

mr_status mr_srkda_fit(mr_matrix kernel, mr_matrix labels, double delta, mr_matrix coefficients) {
  srkda_job job = {kernel, coefficients, delta, NULL};
  return mr_for_each_cohort(labels, solve_cohort, &job);
}

mr_status mr_srkda_leave_groups_out(mr_matrix kernel, mr_matrix labels, const int32_t *groups,
                                    double delta, mr_matrix scores) {
  srkda_job job = {kernel, scores, delta, groups};
  return mr_for_each_cohort(labels, solve_cohort, &job);
}
