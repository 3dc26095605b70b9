#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"
#include "learn/kernel.h"
#include "learn/rsbag.h"

enum { TILE_QUERIES = 256, TILE_SUPPORT = 256 };

typedef struct {
  int32_t vector; /* a row of the support, and then of the prepared vectors */
  int32_t output;
  float gamma, coefficient;
} term;

/* Vectors carry two more values, so that the product of [2s, -|s|^2, -1] and [q, 1, |q|^2] is
 * minus their squared distance. */
typedef struct {
  const mr_space *space;
  mr_matrix queries, scores;
  size_t width, vector_count, term_count;
  const float *vectors, *biases;
  const term *terms; /* by vector, then by gamma */
} score_job;

static int compare_terms(const void *left, const void *right) {
  const term *a = left, *b = right;
  if (a->vector != b->vector) return a->vector < b->vector ? -1 : 1;
  if (a->gamma != b->gamma) return a->gamma < b->gamma ? -1 : 1;
  if (a->output != b->output) return a->output < b->output ? -1 : 1;
  return (a->coefficient > b->coefficient) - (a->coefficient < b->coefficient);
}

static mr_status list_terms(const mr_rsbag_part *part, size_t outputs, term *terms, float *biases) {
  size_t listed = 0;
  for (size_t k = 0; k < part->machines.rows; k++) {
    const double *machine = mr_row(part->machines, k);
    double count = machine[MR_MACHINE_TERMS], output = machine[MR_MACHINE_OUTPUT];
    if (!(count >= 0 && count <= (double)(part->terms - listed) && output >= 1 &&
          output <= (double)outputs))
      return mr_fail(MR_EDATA, "base model %zu does not match its terms or its concepts", k + 1);
    biases[(size_t)output - 1] += (float)(machine[MR_MACHINE_WEIGHT] * machine[MR_MACHINE_BIAS]);
    for (size_t end = listed + (size_t)count; listed < end; listed++)
      terms[listed] =
          (term){part->rows[listed] - 1, (int32_t)output - 1, (float)machine[MR_MACHINE_GAMMA],
                 (float)(machine[MR_MACHINE_WEIGHT] * part->coefficients[listed])};
  }
  if (listed < part->terms) return mr_fail(MR_EDATA, "some terms belong to no base model");
  qsort(terms, listed, sizeof *terms, compare_terms);
  return MR_OK;
}

/* Normalises the support vectors in use, and renumbers the terms to match. */
static size_t prepare_vectors(const mr_rsbag_part *part, term *terms, float *vectors) {
  size_t dims = part->support.cols, count = 0;
  for (size_t t = 0, previous = SIZE_MAX; t < part->terms; t++) {
    if ((size_t)terms[t].vector != previous) {
      float *vector = vectors + count++ * (dims + 2);
      previous = terms[t].vector;
      mr_space_read(&part->space, part->support, previous, vector);
      vector[dims] = -cblas_sdot((int)dims, vector, 1, vector, 1);
      vector[dims + 1] = -1;
      cblas_sscal((int)dims, 2, vector, 1);
    }
    terms[t].vector = (int32_t)count - 1;
  }
  return count;
}

static mr_status score_tile(void *context, size_t tile, size_t worker) {
  (void)worker;
  const score_job *job = context;
  size_t first = tile * TILE_QUERIES, count = mr_min(TILE_QUERIES, job->queries.rows - first);
  size_t dims = job->queries.cols, outputs = job->scores.cols;
  MR_SCOPED float *closeness = mr_allocate((TILE_SUPPORT + 1) * count, sizeof *closeness);
  MR_SCOPED float *queries = mr_allocate(count * job->width, sizeof *queries);
  MR_SCOPED float *sums = mr_allocate_zeroed(outputs * count, sizeof *sums);
  if (!closeness || !queries || !sums) return mr_out_of_memory();
  float *kernel = closeness + TILE_SUPPORT * count;
  mr_blas_serial();
  for (size_t i = 0; i < count; i++) {
    float *query = queries + i * job->width;
    mr_space_read(job->space, job->queries, first + i, query);
    query[dims] = 1;
    query[dims + 1] = cblas_sdot((int)dims, query, 1, query, 1);
  }
  const term *t = job->terms, *end = t + job->term_count;
  for (size_t top = 0; top < job->vector_count; top += TILE_SUPPORT) {
    size_t height = mr_min(TILE_SUPPORT, job->vector_count - top);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)height, (int)count, (int)job->width,
                1, job->vectors + top * job->width, (int)job->width, queries, (int)job->width, 0,
                closeness, (int)count);
    for (; t < end && (size_t)t->vector < top + height; t++) {
      if (t == job->terms || t->vector != t[-1].vector || t->gamma != t[-1].gamma) {
        memcpy(kernel, closeness + (t->vector - top) * count, count * sizeof *kernel);
        cblas_sscal((int)count, t->gamma, kernel, 1);
        mr_exponentiate(kernel, count);
      }
      cblas_saxpy((int)count, t->coefficient, kernel, 1, sums + t->output * count, 1);
    }
  }
  for (size_t i = 0; i < count; i++) {
    float *scores = mr_row(job->scores, first + i);
    for (size_t k = 0; k < outputs; k++) scores[k] += sums[k * count + i] + job->biases[k];
  }
  return MR_OK;
}

mr_status mr_rsbag_score(const mr_rsbag_part *part, mr_matrix queries, mr_matrix scores) {
  size_t width = queries.cols + 2, most_vectors = mr_min(part->terms, part->support.rows);
  MR_SCOPED term *terms = mr_allocate(part->terms, sizeof *terms);
  MR_SCOPED float *biases = mr_allocate_zeroed(scores.cols, sizeof *biases);
  MR_SCOPED float *vectors = mr_allocate(most_vectors * width, sizeof *vectors);
  if (!terms || !biases || !vectors) return mr_out_of_memory();
  MR_TRY(list_terms(part, scores.cols, terms, biases));
  size_t count = prepare_vectors(part, terms, vectors);
  score_job job = {&part->space, queries, scores, width, count,
                   part->terms,  vectors, biases, terms};
  return mr_parallel_for(mr_ceil_div(queries.rows, TILE_QUERIES), score_tile, &job);
}
