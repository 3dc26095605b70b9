/* Measures estimated from a judged sample of the pool: infAP (Yilmaz and Aslam, 2006) and, for
 * stratified samples, xinfAP and infNDCG (Yilmaz, Kanoulas and Aslam, 2008). */
#include <math.h>

#include "base/memory.h"
#include "eval/measures.h"

static const double SMOOTHING = 1e-5;

typedef struct {
  double pooled, judged, relevant;
} tally;

/* A ranking's documents, counted by stratum. */
typedef struct {
  const mr_judged *ranking;
  tally seen[MR_MAX_STRATA];
} sample;

static void count_in(tally *strata, mr_verdict verdict, int32_t level, double documents) {
  tally *stratum = &strata[verdict.stratum];
  if (verdict.grade != MR_UNPOOLED) stratum->pooled += documents;
  if (verdict.grade >= 0) stratum->judged += documents;
  if (verdict.grade >= level) stratum->relevant += documents;
}

static void see(sample *s, size_t index, double documents) {
  count_in(s->seen, mr_verdict_at(s->ranking, index), s->ranking->level, documents);
}

/* The relevant documents expected among those seen. sample_eval smooths by 3e, trec_eval by 2e. */
static double expected_relevant(const sample *s) {
  double sum = 0;
  for (const tally *t = s->seen; t < s->seen + s->ranking->pool->strata; t++)
    sum += t->pooled * (t->relevant + SMOOTHING) / (t->judged + 3 * SMOOTHING);
  return sum;
}

/* How many pooled documents a judged one stands for, by stratum. Returns the estimate of R. */
static double weigh_strata(const mr_judged *ranking, double *weights) {
  const mr_pool *pool = ranking->pool;
  tally strata[MR_MAX_STRATA] = {0};
  for (size_t i = 0; i < pool->verdict_count; i++)
    count_in(strata, pool->verdicts[i], ranking->level, pool->verdicts[i].count);
  double relevant = 0;
  for (size_t i = 0; i < MR_MAX_STRATA; i++) {
    weights[i] = mr_ratio(strata[i].pooled, strata[i].judged);
    relevant += mr_ratio(strata[i].relevant * strata[i].pooled, strata[i].judged);
  }
  return relevant;
}

static size_t capped(const mr_judged *ranking) { return mr_min(ranking->count, ranking->cap); }

static sample sample_of_first(const mr_judged *ranking, size_t count) {
  sample s = {.ranking = ranking};
  for (size_t i = 0; i < mr_min(count, capped(ranking)); i++) see(&s, i, 1);
  return s;
}

static double estimated_relevant(const mr_judged *ranking, mr_parameters p) {
  (void)p;
  double weights[MR_MAX_STRATA];
  return weigh_strata(ranking, weights);
}

static double estimated_found(const mr_judged *ranking, mr_parameters p) {
  sample s = sample_of_first(ranking, mr_within(ranking, p.count ? p.values[0] : INFINITY));
  return expected_relevant(&s);
}

static double estimated_precision(const mr_judged *ranking, mr_parameters p) {
  return mr_ratio(estimated_found(ranking, p), p.values[0]);
}

static double stratified_ap(const mr_judged *ranking, mr_parameters p) {
  (void)p;
  double weights[MR_MAX_STRATA], relevant = weigh_strata(ranking, weights), sum = 0;
  sample s = {.ranking = ranking};
  for (size_t i = 0; i < capped(ranking); i++) {
    mr_verdict verdict = mr_verdict_at(ranking, i);
    if (verdict.grade >= ranking->level)
      sum += weights[verdict.stratum] * (1 + expected_relevant(&s)) / (double)(i + 1);
    see(&s, i, 1);
  }
  return mr_ratio(sum, fmin(relevant, (double)ranking->cap));
}

/* infAP assumes a uniform sample, so stratified judgements get xinfAP. */
static double inferred_ap(const mr_judged *ranking, mr_parameters p) {
  if (ranking->pool->stratified) return stratified_ap(ranking, p);
  sample s = {.ranking = ranking};
  const tally *above = s.seen;
  double sum = 0;
  for (size_t i = 0; i < ranking->count; i++) {
    if (mr_verdict_at(ranking, i).grade >= ranking->level)
      sum += (1 + above->pooled * (above->relevant + SMOOTHING) / (above->judged + 2 * SMOOTHING)) /
             (double)(i + 1);
    see(&s, i, 1);
  }
  return mr_ratio(sum, (double)mr_pool_count(ranking->pool, ranking->level, INT32_MAX));
}

/* The highest grade of the pool below `bound`, or 0. */
static int32_t grade_below(const mr_pool *pool, int64_t bound) {
  int32_t best = 0;
  for (const mr_verdict *v = pool->verdicts; v < pool->verdicts + pool->verdict_count; v++)
    if (v->grade > best && v->grade < bound) best = v->grade;
  return best;
}

/* As in sample_eval, estimated counts are not rounded, so ranks can be fractional, and each grade
 * past the cap still adds one term. */
static double estimated_ideal_dcg(const mr_judged *ranking) {
  const mr_pool *pool = ranking->pool;
  double weights[MR_MAX_STRATA], dcg = 0, start = 0;
  weigh_strata(ranking, weights);
  for (int32_t grade = grade_below(pool, INT64_MAX); grade; grade = grade_below(pool, grade)) {
    double documents = 0;
    for (const mr_verdict *v = pool->verdicts; v < pool->verdicts + pool->verdict_count; v++)
      if (v->grade == grade) documents += v->count * weights[v->stratum];
    /* The margin keeps a count that is whole but for rounding. */
    for (size_t i = 1; (double)i <= documents + 1e-9; i++) {
      dcg += grade / log2(start + (double)i + 1);
      if (start + (double)i >= (double)ranking->cap) break;
    }
    start += documents;
  }
  return dcg;
}

static double inferred_ndcg(const mr_judged *ranking, mr_parameters p) {
  (void)p;
  sample s = sample_of_first(ranking, ranking->count);
  double dcg = 0;
  for (size_t i = 0; i < capped(ranking); i++) {
    mr_verdict verdict = mr_verdict_at(ranking, i);
    tally stratum = s.seen[verdict.stratum];
    if (verdict.grade > 0)
      dcg += stratum.pooled / stratum.judged * verdict.grade / log2((double)i + 2);
  }
  return mr_ratio(dcg, estimated_ideal_dcg(ranking));
}

/* At a recall of 0, 0.1, ... or 1: the best estimated precision from the last rank that falls
 * short of that recall onwards. As in sample_eval, a rank serves one tenth at most. */
static double estimated_interpolated_precision(const mr_judged *ranking, mr_parameters p) {
  double relevant = estimated_relevant(ranking, p), wanted = round(10 * p.values[0]), best = 0;
  sample s = sample_of_first(ranking, ranking->count);
  int tenth = 10;
  while (tenth > 0 && tenth / 10.0 * relevant > expected_relevant(&s)) tenth--;
  for (size_t rank = capped(ranking); rank > 0 && tenth >= wanted; rank--) {
    double found = expected_relevant(&s);
    best = fmax(best, found / (double)rank);
    if (tenth / 10.0 * relevant > found) tenth--;
    see(&s, rank - 1, -1);
  }
  return best;
}

const mr_measure mr_inferred_measures[] = {
    {"inferred_ap", inferred_ap, 0},
    {"stratified_ap", stratified_ap, 0},
    {"inferred_ndcg", inferred_ndcg, 0},
    {"estimated_relevant", estimated_relevant, 0},
    {"estimated_found", estimated_found, 0},
    {"estimated_precision", estimated_precision, 1},
    {"estimated_interpolated_precision", estimated_interpolated_precision, 1},
    {0},
};
