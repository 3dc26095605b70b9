/* Operators over the shots of videos. The items have `video`, and arrays have a value for each. */
#ifndef MR_RANK_TIMELINE_H
#define MR_RANK_TIMELINE_H

#include "rank/scores.h"

/* A score s reaches the shot d steps away as floor + (s - floor) decay^d, and floor <= s. */
typedef struct {
  size_t before, after;
  double decay, floor;
} mr_reach;

/* Writes, for each entry of `spread`, the highest score that reaches it. `scores` has stored
 * values, and `spread` an entry for every shot that they reach. */
mr_status mr_spread(const mr_scores *scores, mr_reach reach, const mr_scores *spread,
                    double *values);

/* The first and the last shot that a score at `position` reaches. */
void mr_reached(const mr_items *items, mr_reach reach, size_t position, size_t *first,
                size_t *last);

/* For each shot, the best score of a later (or earlier) shot of its video at most `seconds` away.
 * The items have times. */
mr_status mr_best_nearby(const mr_items *items, const double *scores, double seconds, bool earlier,
                         double *best);

/* Writes the entries of stored scores, absent but for the best `most` of each video. */
mr_status mr_per_video(const mr_scores *scores, size_t most, double *values);

typedef enum { MR_POOL_MAX, MR_POOL_MEAN, MR_POOL_MIN, MR_POOL_SUM } mr_pool;

void mr_pool_videos(const mr_items *items, const double *scores, mr_pool pool, double *pooled);

#endif
