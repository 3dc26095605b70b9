/* Measures in which each grade has a gain: the grade itself, unless the parameters give another. */
#include <math.h>
#include <stdlib.h>

#include "eval/measures.h"

typedef struct {
  double gain;
  size_t count;
} step;

typedef struct {
  const mr_judged *ranking;
  double of_verdict[MR_MAX_VERDICTS];
  step ideal[MR_MAX_VERDICTS]; /* the positive gains, highest first */
  size_t steps, ideal_length;
} gains;

static double gain_of(int32_t grade, mr_parameters pairs) {
  if (grade < 0) return 0;
  for (size_t i = 0; i + 1 < pairs.count; i += 2)
    if (pairs.values[i] == grade) return pairs.values[i + 1];
  return grade;
}

static int by_falling_gain(const void *a, const void *b) {
  double first = ((const step *)a)->gain, second = ((const step *)b)->gain;
  return (first < second) - (first > second);
}

static void find_gains(const mr_judged *ranking, mr_parameters pairs, gains *out) {
  out->ranking = ranking;
  out->steps = out->ideal_length = 0;
  for (size_t i = 0; i < ranking->pool->verdict_count; i++) {
    mr_verdict verdict = ranking->pool->verdicts[i];
    double gain = out->of_verdict[i] = gain_of(verdict.grade, pairs);
    if (gain <= 0) continue;
    out->ideal[out->steps++] = (step){gain, verdict.count};
    out->ideal_length += verdict.count;
  }
  qsort(out->ideal, out->steps, sizeof(step), by_falling_gain);
}

/* Goes down the ranking and the ideal ranking side by side. Past its end, each gains nothing. */
typedef struct {
  const gains *gains;
  size_t rank, step, used; /* `used` documents of that step of the ideal ranking are passed */
  double gain, ideal_gain, dcg, ideal_dcg;
} walk;

static void advance(walk *w) {
  const gains *g = w->gains;
  w->gain = w->rank < g->ranking->count ? g->of_verdict[g->ranking->verdicts[w->rank]] : 0;
  w->ideal_gain = w->step < g->steps ? g->ideal[w->step].gain : 0;
  if (w->step < g->steps && ++w->used == g->ideal[w->step].count) {
    w->step++;
    w->used = 0;
  }
  w->rank++;
  if (w->gain == 0 && w->ideal_gain == 0) return;
  double discount = log2((double)w->rank + 1);
  w->dcg += w->gain / discount;
  w->ideal_dcg += w->ideal_gain / discount;
}

static bool has_more(const walk *w) {
  return w->rank < w->gains->ranking->count || w->rank < w->gains->ideal_length;
}

static double ndcg_so_far(const walk *w) { return mr_ratio(w->dcg, w->ideal_dcg); }

static double ndcg_within(const mr_judged *ranking, mr_parameters pairs, double cutoff) {
  gains g;
  find_gains(ranking, pairs, &g);
  walk w = {.gains = &g};
  while (has_more(&w) && (double)w.rank < cutoff) advance(&w);
  return ndcg_so_far(&w);
}

static double ndcg(const mr_judged *ranking, mr_parameters p) {
  return ndcg_within(ranking, p, INFINITY);
}

static double ndcg_at(const mr_judged *ranking, mr_parameters p) {
  return ndcg_within(ranking, (mr_parameters){0}, p.values[0]);
}

/* The mean of nDCG at each document with a gain. One that is not retrieved takes the final nDCG. */
static double ndcg_at_relevant(const mr_judged *ranking, mr_parameters p) {
  gains g;
  find_gains(ranking, p, &g);
  walk w = {.gains = &g};
  double sum = 0, missing = (double)g.ideal_length;
  while (has_more(&w)) {
    advance(&w);
    if (w.gain <= 0) continue;
    sum += ndcg_so_far(&w);
    missing--;
  }
  return mr_ratio(fmax(sum + missing * ndcg_so_far(&w), 0), (double)g.ideal_length);
}

/* The mean of nDCG wherever the ideal gain drops, and at the end of a ranking that is longer than
 * the ideal one by two or more. */
static double ndcg_at_levels(const mr_judged *ranking, mr_parameters p) {
  if (!mr_pool_count(ranking->pool, ranking->level, INT32_MAX)) return 0;
  gains g;
  find_gains(ranking, p, &g);
  walk w = {.gains = &g};
  double sum = 0, points = 0;
  while (has_more(&w)) {
    advance(&w);
    bool drops = w.ideal_gain > (w.step < g.steps ? g.ideal[w.step].gain : 0);
    if (!drops && (has_more(&w) || ranking->count < g.ideal_length + 2)) continue;
    sum += ndcg_so_far(&w);
    points++;
  }
  return mr_ratio(sum, points);
}

/* A document earns gain / log2(2 + the gain missed so far), where each rank could have given 1 or
 * its ideal gain. */
static double normalised_gain(const mr_judged *ranking, mr_parameters p) {
  gains g;
  find_gains(ranking, p, &g);
  double sum = 0, missed = 0, ideal_sum = 0;
  for (walk w = {.gains = &g}; has_more(&w);) {
    advance(&w);
    ideal_sum += w.ideal_gain;
    missed += fmax(w.ideal_gain, 1) - w.gain;
    if (w.gain != 0) sum += w.gain / log2(2 + missed);
  }
  return mr_ratio(sum, ideal_sum);
}

/* (1 - p) sum of gain p^(rank - 1), with gains scaled into [0, 1] (Moffat and Zobel, 2008).
 * The persistence p comes before the gains. */
static double rank_biased_precision(const mr_judged *ranking, mr_parameters p) {
  mr_parameters pairs = {p.values + 1, p.count - 1};
  gains g;
  find_gains(ranking, pairs, &g);
  double low = 0, high = g.steps ? g.ideal[0].gain : 0;
  for (size_t i = 1; i < pairs.count; i += 2) {
    low = fmin(low, pairs.values[i]);
    high = fmax(high, pairs.values[i]);
  }
  double range = low < 0 || high > 1 ? high - low : 1, sum = 0, weight = 1;
  for (size_t i = 0; i < ranking->count; i++) {
    if (mr_verdict_at(ranking, i).grade >= 0)
      sum += weight * (g.of_verdict[ranking->verdicts[i]] - low) / range;
    weight *= p.values[0];
  }
  return (1 - p.values[0]) * sum;
}

/* What unjudged documents and the ranks past the end could add. Zero if all are judged. */
static double rank_biased_residual(const mr_judged *ranking, mr_parameters p) {
  double sum = 0, weight = 1;
  for (size_t i = 0; i < ranking->count; i++) {
    if (mr_verdict_at(ranking, i).grade < 0) sum += weight;
    weight *= p.values[0];
  }
  return sum > 0 ? weight + (1 - p.values[0]) * sum : 0;
}

const mr_measure mr_graded_measures[] = {
    {"ndcg", ndcg, 0},
    {"ndcg_at", ndcg_at, 1},
    {"ndcg_at_relevant", ndcg_at_relevant, 0},
    {"ndcg_at_levels", ndcg_at_levels, 0},
    {"normalised_gain", normalised_gain, 0},
    {"rank_biased_precision", rank_biased_precision, 1},
    {"rank_biased_residual", rank_biased_residual, 1},
    {0},
};
