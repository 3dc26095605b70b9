/* What measures need to know of one topic's judgements, and of a ranking judged by them. */
#ifndef MR_EVAL_POOL_H
#define MR_EVAL_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

enum { MR_MAX_VERDICTS = 1024, MR_MAX_STRATA = 64 };
enum { MR_UNJUDGED = -1, MR_UNPOOLED = -2 };

/* A grade within a stratum, and how many documents have it. */
typedef struct {
  int32_t grade; /* from 0, MR_UNJUDGED or MR_UNPOOLED */
  uint32_t stratum, count;
} mr_verdict;

typedef struct {
  mr_verdict *verdicts; /* the first stands for every document outside the pool */
  size_t verdict_count, strata;
  bool stratified; /* the judgements named their strata */
} mr_pool;

/* An empty pool in `room`, which holds MR_MAX_VERDICTS. */
mr_pool mr_empty_pool(mr_verdict *room, bool stratified);

/* Counts a document, and gives the index of its verdict. Any negative grade means unjudged. */
mr_status mr_pool_add(mr_pool *pool, int32_t grade, uint32_t stratum, uint16_t *verdict);

/* The documents whose grade is in [low, high]. */
size_t mr_pool_count(const mr_pool *pool, int32_t low, int32_t high);

typedef struct {
  const mr_pool *pool;
  const uint16_t *verdicts; /* best first */
  size_t count;
  int32_t level; /* the lowest relevant grade, from 0 */
  size_t cap;    /* sample_eval's result size: inferred measures read no further */
} mr_judged;

static inline mr_verdict mr_verdict_at(const mr_judged *ranking, size_t index) {
  return ranking->pool->verdicts[ranking->verdicts[index]];
}

#endif
