#include "rank/voting.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "rank/order.h"

enum { POLL_EVERY = 4096 };

mr_status mr_median(const mr_scores *const *sources, size_t count, double *medians) {
  MR_SCOPED double *sorted = mr_allocate(count, sizeof *sorted);
  if (!sorted) return mr_out_of_memory();
  for (size_t entry = 0; entry < sources[0]->entries; entry++) {
    if (entry % POLL_EVERY == 0) MR_TRY(mr_check_interrupt());
    size_t n = 0;
    for (size_t source = 0; source < count; source++) {
      double value = sources[source]->values[entry];
      if (isnan(value)) continue;
      size_t place = n++;
      for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
    medians[entry] = n == 0 ? NAN : sorted[(n - 1) / 2] / 2 + sorted[n / 2] / 2;
  }
  return MR_OK;
}

typedef struct {
  const mr_scores *const *sources;
  const double *weights;
  size_t count;
} electorate;

static double rank_or(const electorate *voters, size_t source, size_t entry, double unlisted) {
  double rank = voters->sources[source]->values[entry];
  return isnan(rank) ? unlisted : rank;
}

static bool beats(const electorate *voters, mr_ranked x, mr_ranked y) {
  double for_x = 0, for_y = 0;
  for (size_t source = 0; source < voters->count; source++) {
    double a = rank_or(voters, source, x.entry, INFINITY);
    double b = rank_or(voters, source, y.entry, INFINITY);
    for_x += a < b ? voters->weights[source] : 0;
    for_y += b < a ? voters->weights[source] : 0;
  }
  return for_x > for_y;
}

static mr_status merge_sort(const electorate *voters, mr_ranked *list, size_t count,
                            mr_ranked *spare) {
  if (count < 2) return MR_OK;
  if (count > POLL_EVERY) MR_TRY(mr_check_interrupt());
  size_t half = count / 2;
  MR_TRY(merge_sort(voters, list, half, spare));
  MR_TRY(merge_sort(voters, list + half, count - half, spare));
  memcpy(spare, list, half * sizeof *list);
  for (size_t left = 0, right = half, out = 0; left < half; out++)
    list[out] =
        right < count && beats(voters, list[right], spare[left]) ? list[right++] : spare[left++];
  return MR_OK;
}

mr_status mr_majority(const mr_scores *const *sources, const double *weights, size_t count,
                      double *values) {
  electorate voters = {sources, weights, count};
  size_t entries = sources[0]->entries, n = 0;
  MR_SCOPED mr_ranked *list = mr_allocate(2 * entries, sizeof *list);
  if (!list) return mr_out_of_memory();
  for (size_t entry = 0; entry < entries; entry++) {
    values[entry] = NAN;
    bool listed = false;
    for (size_t source = 0; source < count; source++)
      listed |= !isnan(sources[source]->values[entry]);
    if (listed) list[n++] = (mr_ranked){{0}, mr_position_of(sources[0], entry), entry};
  }
  for (size_t i = 0; i < n; i++) {
    for (size_t source = 0; source < count; source++)
      list[i].score -= weights[source] * rank_or(&voters, source, list[i].entry, (double)n + 1);
    if (isnan(list[i].score)) return mr_fail(MR_EARGUMENT, "the weights are too large");
  }
  mr_sort_best(sources[0]->items, list, n, n, list + n);
  MR_TRY(merge_sort(&voters, list, n, list + n));
  for (size_t i = 0; i < n; i++) values[list[i].entry] = (double)(n - i);
  return MR_OK;
}
