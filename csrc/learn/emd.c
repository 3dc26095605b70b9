/* Each pair is a transportation problem, solved exactly by shortest augmenting paths. */
#include "learn/emd.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"

static const double NO_MASS = 1e-14;

typedef struct {
  size_t count;
  double mass[MR_MAX_SIGNATURE_CLUSTERS]; /* still to be sent, or to be received */
  double price[MR_MAX_SIGNATURE_CLUSTERS], distance[MR_MAX_SIGNATURE_CLUSTERS];
  const float *centre[MR_MAX_SIGNATURE_CLUSTERS];
  size_t parent[MR_MAX_SIGNATURE_CLUSTERS]; /* on the other side */
  bool reached[MR_MAX_SIGNATURE_CLUSTERS];
} side;

/* cost - source price - sink price is never negative, and is zero wherever mass flows. */
typedef struct {
  side sources, sinks;
  double *cost, *flow; /* sources x sinks */
} transport;

static void load(side *clusters, mr_matrix signatures, size_t row, size_t dims) {
  const float *values = mr_row(signatures, row);
  double total = 0;
  clusters->count = 0;
  for (size_t at = 0; at < signatures.cols; at += dims + 1) {
    if (values[at] == 0) continue;
    total += values[at];
    clusters->mass[clusters->count] = values[at];
    clusters->price[clusters->count] = 0;
    clusters->centre[clusters->count++] = values + at + 1;
  }
  for (size_t i = 0; i < clusters->count; i++) clusters->mass[i] /= total;
}

static double ground_distance(const float *a, const float *b, size_t dims) {
  enum { LANES = 4 };
  double sums[LANES] = {0};
  size_t k = 0;
  for (; k + LANES <= dims; k += LANES)
    for (size_t lane = 0; lane < LANES; lane++) {
      double difference = (double)a[k + lane] - b[k + lane];
      sums[lane] += difference * difference;
    }
  for (; k < dims; k++) sums[0] += ((double)a[k] - b[k]) * ((double)a[k] - b[k]);
  return sqrt(sums[0] + sums[1] + sums[2] + sums[3]);
}

static void reach_source(transport *t, size_t source, double distance) {
  side *sinks = &t->sinks;
  const double *cost = t->cost + source * sinks->count;
  t->sources.reached[source] = true;
  t->sources.distance[source] = distance;
  for (size_t j = 0; j < sinks->count; j++) {
    double through = distance + cost[j] - t->sources.price[source] - sinks->price[j];
    if (through < sinks->distance[j] && !sinks->reached[j]) {
      sinks->distance[j] = through;
      sinks->parent[j] = source;
    }
  }
}

/* Dijkstra's search from `start` to the nearest sink with room; sinks.count if none has any. */
static size_t nearest_open_sink(transport *t, size_t start) {
  side *sources = &t->sources, *sinks = &t->sinks;
  memset(sources->reached, 0, sources->count);
  memset(sinks->reached, 0, sinks->count);
  for (size_t j = 0; j < sinks->count; j++) sinks->distance[j] = INFINITY;
  reach_source(t, start, 0);
  for (;;) {
    size_t nearest = sinks->count;
    double least = INFINITY;
    for (size_t j = 0; j < sinks->count; j++)
      if (sinks->distance[j] < least && !sinks->reached[j]) {
        least = sinks->distance[j];
        nearest = j;
      }
    if (nearest == sinks->count || sinks->mass[nearest] > NO_MASS) return nearest;
    sinks->reached[nearest] = true;
    for (size_t i = 0; i < sources->count; i++)
      if (t->flow[i * sinks->count + nearest] > 0 && !sources->reached[i]) {
        sources->parent[i] = nearest;
        reach_source(t, i, least);
      }
  }
}

static void update_prices(transport *t, double length) {
  for (size_t i = 0; i < t->sources.count; i++)
    if (t->sources.reached[i]) t->sources.price[i] += length - t->sources.distance[i];
  for (size_t j = 0; j < t->sinks.count; j++)
    if (t->sinks.reached[j]) t->sinks.price[j] -= length - t->sinks.distance[j];
}

static void augment(transport *t, size_t start, size_t end) {
  side *sources = &t->sources, *sinks = &t->sinks;
  double amount = fmin(sources->mass[start], sinks->mass[end]);
  for (size_t i = sinks->parent[end]; i != start; i = sinks->parent[sources->parent[i]])
    amount = fmin(amount, t->flow[i * sinks->count + sources->parent[i]]);
  sources->mass[start] -= amount;
  sinks->mass[end] -= amount;
  for (size_t j = end;;) {
    size_t i = sinks->parent[j];
    t->flow[i * sinks->count + j] += amount;
    if (i == start) return;
    j = sources->parent[i];
    t->flow[i * sinks->count + j] -= amount;
  }
}

static double least_work(transport *t, size_t dims) {
  side *sources = &t->sources, *sinks = &t->sinks;
  size_t pairs = sources->count * sinks->count;
  memset(t->flow, 0, pairs * sizeof *t->flow);
  for (size_t i = 0; i < sources->count; i++)
    for (size_t j = 0; j < sinks->count; j++)
      t->cost[i * sinks->count + j] = ground_distance(sources->centre[i], sinks->centre[j], dims);
  for (size_t start = 0; start < sources->count; start++)
    while (sources->mass[start] > NO_MASS) {
      size_t end = nearest_open_sink(t, start);
      if (end == sinks->count) break; /* only rounding error is left to send */
      update_prices(t, sinks->distance[end]);
      augment(t, start, end);
    }
  double work = 0;
  for (size_t k = 0; k < pairs; k++) work += t->flow[k] * t->cost[k];
  return work;
}

typedef struct {
  mr_matrix a, b, out;
  size_t dims;
  bool symmetric;
} emd_job;

static mr_status row_task(void *context, size_t i, size_t worker) {
  (void)worker;
  const emd_job *job = context;
  size_t pairs = job->a.cols / (job->dims + 1) * (job->b.cols / (job->dims + 1));
  MR_SCOPED transport *t = mr_allocate(1, sizeof *t);
  MR_SCOPED double *tables = mr_allocate(2 * pairs, sizeof *tables);
  if (!t || !tables) return mr_out_of_memory();
  t->cost = tables;
  t->flow = tables + pairs;
  float *out = job->out.data;
  if (job->symmetric) out[i * job->b.rows + i] = 0;
  for (size_t j = job->symmetric ? i + 1 : 0; j < job->b.rows; j++) {
    MR_TRY(mr_check_interrupt());
    load(&t->sources, job->a, i, job->dims);
    load(&t->sinks, job->b, j, job->dims);
    out[i * job->b.rows + j] = (float)least_work(t, job->dims);
    if (job->symmetric) out[j * job->b.rows + i] = out[i * job->b.rows + j];
  }
  return MR_OK;
}

static mr_status check_signatures(mr_matrix signatures, size_t dims) {
  if (signatures.cols % (dims + 1) != 0)
    return mr_fail(MR_EARGUMENT,
                   "a signature of %zu values does not divide into clusters of a weight and %zu "
                   "coordinates",
                   signatures.cols, dims);
  if (signatures.cols / (dims + 1) > MR_MAX_SIGNATURE_CLUSTERS)
    return mr_fail(MR_EARGUMENT, "a signature has at most %d clusters", MR_MAX_SIGNATURE_CLUSTERS);
  for (size_t row = 0; row < signatures.rows; row++) {
    const float *values = mr_row(signatures, row);
    bool has_mass = false;
    for (size_t at = 0; at < signatures.cols; at += dims + 1) {
      if (values[at] < 0) return mr_fail(MR_EDATA, "signature %zu has a negative weight", row + 1);
      has_mass |= values[at] > 0;
    }
    if (!has_mass) return mr_fail(MR_EDATA, "signature %zu has no weight above 0", row + 1);
  }
  return MR_OK;
}

mr_status mr_emd(mr_matrix a, mr_matrix b, size_t dims, mr_matrix out) {
  MR_TRY(check_signatures(a, dims));
  MR_TRY(check_signatures(b, dims));
  emd_job job = {a, b, out, dims, a.data == b.data && a.rows == b.rows && a.cols == b.cols};
  return mr_parallel_for(a.rows, row_task, &job);
}
