/* A vector of scores. Its entries stand for all the items of a set, or for some of them; NaN is an
 * absent score. Arithmetic is kept as a formula and worked out a block at a time, so that a chain
 * of operators reads each source once and allocates no vector. */
#ifndef MR_RANK_SCORES_H
#define MR_RANK_SCORES_H

#include "rank/items.h"
#include "rank/kernels.h"

enum { MR_SCORE_BLOCK = 512, MR_MAX_FORMULA = 48 };

/* All memory is borrowed. */
typedef struct mr_scores {
  mr_items *items;
  size_t entries;
  const int32_t *positions; /* of the entries, ascending; NULL if every item has one */
  double outside;           /* the score of an item without an entry: NaN unless filled */

  /* The entries are `values`, or else `floats`, or else x op y, which have the same entries. */
  const double *values;
  const float *floats;
  mr_operation operation;
  const struct mr_scores *x, *y;
  size_t operations; /* in the whole formula: at most MR_MAX_FORMULA */
} mr_scores;

static inline int32_t mr_position_of(const mr_scores *scores, size_t entry) {
  return scores->positions ? scores->positions[entry] : (int32_t)entry;
}

/* The entry of a position, or MR_NO_ITEM, which may also be the position. */
int32_t mr_entry_of(const mr_scores *scores, int32_t position);

/* The values of at most MR_SCORE_BLOCK entries, in `buffer` or in the scores' own memory. */
const double *mr_read_scores(const mr_scores *scores, size_t first, size_t count, double *buffer);

double mr_score_at(const mr_scores *scores, size_t entry);

/* Writes the value of every entry. */
mr_status mr_work_out(const mr_scores *scores, double *values);

mr_status mr_summarise(const mr_scores *scores, mr_summary *summary);

/* The sum of the scores that are present. */
double mr_total(const mr_scores *scores);

/* Writes the score that `from` has for each entry of `onto`, matching items by id. */
mr_status mr_project(const mr_scores *from, const mr_scores *onto, double *values);

#endif
