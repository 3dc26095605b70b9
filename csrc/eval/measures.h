/* Effectiveness measures of one ranking, by the names and rules of trec_eval and sample_eval. */
#ifndef MR_EVAL_MEASURES_H
#define MR_EVAL_MEASURES_H

#include "eval/pool.h"

/* A measure's parameters. Gains come as pairs: a grade, then its gain. */
typedef struct {
  const double *values;
  size_t count;
} mr_parameters;

typedef struct {
  const char *name;
  double (*compute)(const mr_judged *ranking, mr_parameters parameters);
  size_t least_parameters;
} mr_measure;

/* Each list ends with a NULL name. */
extern const mr_measure mr_binary_measures[], mr_graded_measures[], mr_inferred_measures[];

/* Measures are zero where their denominator is. */
static inline double mr_ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

/* How many documents of the ranking lie within a cutoff. */
static inline size_t mr_within(const mr_judged *ranking, double cutoff) {
  return cutoff >= (double)ranking->count ? ranking->count : cutoff > 0 ? (size_t)cutoff : 0;
}

#endif
