/* Aggregates that need all the sources at once. These have the same entries, and stored values. */
#ifndef MR_RANK_VOTING_H
#define MR_RANK_VOTING_H

#include "rank/scores.h"

/* Each entry's median over the sources that have it. */
mr_status mr_median(const mr_scores *const *sources, size_t count, double *medians);

/* Condorcet fusion. The sources hold ranks, and one that lists x above y, or x but not y, gives its
 * weight to x. Writes n for the first of n items and 1 for the last.
 *
 * Majorities can form cycles, so the result depends on the sort: this one is a merge sort of the
 * weighted Borda order, which also settles drawn votes. No item loses to the next. */
mr_status mr_majority(const mr_scores *const *sources, const double *weights, size_t count,
                      double *values);

#endif
