/* The one order of results, trec_eval's: by score descending, then by id descending, bytewise.
 * These functions change no item set, so threads may share one. */
#ifndef MR_RANK_ORDER_H
#define MR_RANK_ORDER_H

#include "rank/scores.h"

typedef struct {
  union {
    double score;
    uint64_t key; /* while it is being sorted */
  };
  int32_t position, entry;
} mr_ranked;

/* Moves the best `wanted` to the front, in order. No score is NaN. `spare` holds `count`. */
void mr_sort_best(const mr_items *items, mr_ranked *list, size_t count, size_t wanted,
                  mr_ranked *spare);

/* Writes the best `wanted` scores, or as many as are present, in order. */
mr_status mr_rank(const mr_scores *scores, size_t wanted, mr_ranked *best, size_t *count);

#endif
