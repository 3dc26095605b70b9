#include "eval/pool.h"

#include "base/memory.h"

mr_pool mr_empty_pool(mr_verdict *room, bool stratified) {
  room[0] = (mr_verdict){.grade = MR_UNPOOLED};
  return (mr_pool){room, 1, 1, stratified};
}

mr_status mr_pool_add(mr_pool *pool, int32_t grade, uint32_t stratum, uint16_t *verdict) {
  if (grade < 0) grade = MR_UNJUDGED;
  size_t index = 1;
  while (index < pool->verdict_count &&
         (pool->verdicts[index].grade != grade || pool->verdicts[index].stratum != stratum))
    index++;
  if (index == MR_MAX_VERDICTS)
    return mr_fail(MR_EDATA, "more than %d different grades", MR_MAX_VERDICTS - 1);
  if (index == pool->verdict_count) {
    pool->verdicts[pool->verdict_count++] = (mr_verdict){grade, stratum, 0};
    pool->strata = mr_max(pool->strata, (size_t)stratum + 1);
  }
  pool->verdicts[index].count++;
  *verdict = (uint16_t)index;
  return MR_OK;
}

size_t mr_pool_count(const mr_pool *pool, int32_t low, int32_t high) {
  size_t count = 0;
  for (size_t i = 0; i < pool->verdict_count; i++)
    if (pool->verdicts[i].grade >= low && pool->verdicts[i].grade <= high)
      count += pool->verdicts[i].count;
  return count;
}
