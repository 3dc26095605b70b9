/* Measures for which a document is relevant or not. R is the number of relevant documents. */
#include <math.h>

#include "eval/measures.h"

static bool is_relevant(const mr_judged *ranking, size_t index) {
  return mr_verdict_at(ranking, index).grade >= ranking->level;
}

static double all_relevant(const mr_judged *ranking) {
  return (double)mr_pool_count(ranking->pool, ranking->level, INT32_MAX);
}

/* The documents within a cutoff whose grade is at least `grade`. */
static double graded_within(const mr_judged *ranking, int32_t grade, double cutoff) {
  size_t found = 0;
  for (size_t i = 0, end = mr_within(ranking, cutoff); i < end; i++)
    found += mr_verdict_at(ranking, i).grade >= grade;
  return (double)found;
}

static double found_within(const mr_judged *ranking, double cutoff) {
  return graded_within(ranking, ranking->level, cutoff);
}

static double precision_at(const mr_judged *ranking, double cutoff) {
  return mr_ratio(found_within(ranking, cutoff), cutoff);
}

static double cutoff_or_all(mr_parameters p) { return p.count ? p.values[0] : INFINITY; }

static double retrieved(const mr_judged *ranking, mr_parameters p) {
  return (double)mr_within(ranking, cutoff_or_all(p));
}

static double relevant(const mr_judged *ranking, mr_parameters p) {
  (void)p;
  return all_relevant(ranking);
}

static double found(const mr_judged *ranking, mr_parameters p) {
  return found_within(ranking, cutoff_or_all(p));
}

static double judged_irrelevant(const mr_judged *ranking, mr_parameters p) {
  return graded_within(ranking, 0, cutoff_or_all(p)) - found(ranking, p);
}

static double unjudged(const mr_judged *ranking, mr_parameters p) {
  return mr_ratio(retrieved(ranking, p) - graded_within(ranking, 0, p.values[0]), p.values[0]);
}

/* Without a cutoff, these are measures of the retrieved set. */
static double precision(const mr_judged *ranking, mr_parameters p) {
  return precision_at(ranking, p.count ? p.values[0] : (double)ranking->count);
}

static double recall(const mr_judged *ranking, mr_parameters p) {
  return mr_ratio(found(ranking, p), all_relevant(ranking));
}

static double relative_precision(const mr_judged *ranking, mr_parameters p) {
  return fmax(precision(ranking, p), recall(ranking, p));
}

static double precision_times_recall(const mr_judged *ranking, mr_parameters p) {
  return precision(ranking, p) * recall(ranking, p);
}

/* (1 + b) P R / (b P + R), where trec_eval's b is the square of the usual beta. */
static double f_measure(const mr_judged *ranking, mr_parameters p) {
  mr_parameters none = {0};
  double b = p.count ? p.values[0] : 1;
  return mr_ratio((1 + b) * precision_times_recall(ranking, none),
                  b * precision(ranking, none) + recall(ranking, none));
}

/* Four weights for the cells of the contingency table, then the size of the collection. */
static double utility(const mr_judged *ranking, mr_parameters p) {
  double hits = found_within(ranking, INFINITY), misses = all_relevant(ranking) - hits;
  double false_alarms = (double)ranking->count - hits;
  double rest = p.values[4] - hits - false_alarms - misses;
  return p.values[0] * hits + p.values[1] * false_alarms + p.values[2] * misses +
         p.values[3] * rest;
}

static double success(const mr_judged *ranking, mr_parameters p) { return found(ranking, p) > 0; }

/* Precision at a multiple of R, by default at R itself. */
static double r_precision(const mr_judged *ranking, mr_parameters p) {
  return precision_at(ranking, floor((p.count ? p.values[0] : 1) * all_relevant(ranking) + 0.9));
}

static double reciprocal_rank(const mr_judged *ranking, mr_parameters p) {
  for (size_t i = 0, end = mr_within(ranking, cutoff_or_all(p)); i < end; i++)
    if (is_relevant(ranking, i)) return 1 / (double)(i + 1);
  return 0;
}

static double average_precision(const mr_judged *ranking, mr_parameters p) {
  double sum = 0, seen = 0;
  for (size_t i = 0, end = mr_within(ranking, cutoff_or_all(p)); i < end; i++)
    if (is_relevant(ranking, i)) sum += ++seen / (double)(i + 1);
  return mr_ratio(sum, all_relevant(ranking));
}

/* The best precision once round(x R) relevant documents are found, averaged over the given x. */
static double interpolated_precision(const mr_judged *ranking, mr_parameters p) {
  double sum = 0;
  for (size_t point = p.count; point-- > 0;) {
    double needed = round(p.values[point] * all_relevant(ranking)), best = 0, seen = 0;
    for (size_t i = 0; i < ranking->count; i++)
      if (is_relevant(ranking, i) && ++seen >= needed) best = fmax(best, seen / (double)(i + 1));
    sum += best;
  }
  return sum / (double)p.count;
}

/* A relevant document earns 1 - min(n, R) / min(N, R): n of N judged irrelevant ones are above. */
static double bpref(const mr_judged *ranking, mr_parameters p) {
  (void)p;
  double total = all_relevant(ranking), sum = 0, above = 0;
  double most = fmin((double)mr_pool_count(ranking->pool, 0, ranking->level - 1), total);
  for (size_t i = 0; i < ranking->count; i++) {
    if (is_relevant(ranking, i))
      sum += 1 - mr_ratio(fmin(above, total), most);
    else
      above += mr_verdict_at(ranking, i).grade >= 0;
  }
  return mr_ratio(sum, total);
}

/* A relevant document earns 1 / log2(2 + the other documents above it). */
static double binary_gain(const mr_judged *ranking, mr_parameters p) {
  (void)p;
  double sum = 0, seen = 0;
  for (size_t i = 0; i < ranking->count; i++)
    if (is_relevant(ranking, i)) sum += 1 / log2(2 + (double)i - seen++);
  return mr_ratio(sum, all_relevant(ranking));
}

const mr_measure mr_binary_measures[] = {
    {"retrieved", retrieved, 0},
    {"relevant", relevant, 0},
    {"found", found, 0},
    {"judged_irrelevant", judged_irrelevant, 0},
    {"unjudged", unjudged, 1},
    {"precision", precision, 0},
    {"recall", recall, 0},
    {"relative_precision", relative_precision, 0},
    {"precision_times_recall", precision_times_recall, 0},
    {"f_measure", f_measure, 0},
    {"utility", utility, 5},
    {"success", success, 1},
    {"r_precision", r_precision, 0},
    {"reciprocal_rank", reciprocal_rank, 0},
    {"average_precision", average_precision, 0},
    {"interpolated_precision", interpolated_precision, 1},
    {"bpref", bpref, 0},
    {"binary_gain", binary_gain, 0},
    {0},
};
