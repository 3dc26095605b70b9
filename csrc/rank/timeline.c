#include "rank/timeline.h"

#include <math.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "rank/order.h"

enum { POLL_EVERY = 4096 };

void mr_reached(const mr_items *items, mr_reach reach, size_t position, size_t *first,
                size_t *last) {
  const int32_t *video = items->video;
  *first = position - mr_min(position, reach.before);
  *last = mr_min(position + reach.after, items->count - 1);
  for (size_t shot = position; shot > *first; shot--)
    if (video[shot - 1] != video[position]) *first = shot;
  for (size_t shot = position; shot < *last; shot++)
    if (video[shot + 1] != video[position]) *last = shot;
}

static void raise_to(double *value, double score) { *value = *value >= score ? *value : score; }

static void fade(double *origin, ptrdiff_t step, size_t steps, double score, mr_reach reach) {
  double height = score - reach.floor;
  for (ptrdiff_t distance = 1; distance <= (ptrdiff_t)steps; distance++) {
    height *= reach.decay;
    raise_to(origin + step * distance, reach.floor + height);
  }
}

mr_status mr_spread(const mr_scores *scores, mr_reach reach, const mr_scores *spread,
                    double *values) {
  for (size_t entry = 0; entry < spread->entries; entry++) values[entry] = NAN;
  for (size_t entry = 0; entry < scores->entries; entry++) {
    if (entry % POLL_EVERY == 0) MR_TRY(mr_check_interrupt());
    double score = scores->values[entry];
    if (isnan(score)) continue;
    size_t position = mr_position_of(scores, entry), first, last;
    mr_reached(scores->items, reach, position, &first, &last);
    double *origin = values + mr_entry_of(spread, (int32_t)position);
    raise_to(origin, score);
    fade(origin, -1, position - first, score, reach);
    fade(origin, 1, last - position, score, reach);
  }
  return MR_OK;
}

/* Walks away from the shots that are looked at. A queue holds those within reach that no nearer
 * one beats, farthest and best first. */
mr_status mr_best_nearby(const mr_items *items, const double *scores, double seconds, bool earlier,
                         double *best) {
  MR_SCOPED uint32_t *queue = mr_allocate(items->count, sizeof *queue);
  if (!queue) return mr_out_of_memory();
  size_t head = 0, tail = 0;
  for (size_t step = 0; step < items->count; step++) {
    size_t shot = earlier ? step : items->count - 1 - step;
    for (; head < tail; head++) {
      size_t other = queue[head];
      double gap = earlier ? items->start[shot] - items->stop[other]
                           : items->start[other] - items->stop[shot];
      /* A microsecond forgives the rounding of times. */
      if (items->video[other] == items->video[shot] && gap <= seconds + 1e-6) break;
    }
    best[shot] = head < tail ? scores[queue[head]] : NAN;
    if (isnan(scores[shot])) continue;
    while (head < tail && scores[queue[tail - 1]] <= scores[shot]) tail--;
    queue[tail++] = shot;
  }
  return MR_OK;
}

/* The entry after the last of the video that `first` belongs to. */
static size_t end_of_video(const mr_scores *scores, size_t first) {
  const int32_t *video = scores->items->video;
  int32_t own = video[mr_position_of(scores, first)];
  size_t end = first + 1;
  while (end < scores->entries && video[mr_position_of(scores, end)] == own) end++;
  return end;
}

mr_status mr_per_video(const mr_scores *scores, size_t most, double *values) {
  /* Only as much of this is touched as the longest video needs. */
  MR_SCOPED mr_ranked *list = mr_allocate(2 * scores->entries, sizeof *list);
  if (!list) return mr_out_of_memory();
  for (size_t first = 0, end; first < scores->entries; first = end) {
    end = end_of_video(scores, first);
    size_t count = 0;
    for (size_t entry = first; entry < end; entry++) {
      values[entry] = NAN;
      if (!isnan(scores->values[entry]))
        list[count++] = (mr_ranked){{scores->values[entry]}, mr_position_of(scores, entry), entry};
    }
    if (count > most) mr_sort_best(scores->items, list, count, most, list + count);
    for (size_t i = 0; i < mr_min(count, most); i++) values[list[i].entry] = list[i].score;
  }
  return MR_OK;
}

void mr_pool_videos(const mr_items *items, const double *scores, mr_pool pool, double *pooled) {
  mr_scores shots = {.items = (mr_items *)items, .entries = items->count};
  for (size_t first = 0, end; first < items->count; first = end) {
    end = end_of_video(&shots, first);
    mr_summary summary = {0, INFINITY, -INFINITY};
    mr_summarise_plain(scores + first, end - first, &summary);
    double total = 0;
    for (size_t shot = first; shot < end; shot++) total += isnan(scores[shot]) ? 0 : scores[shot];
    double results[] = {summary.highest, total / (double)summary.count, summary.lowest, total};
    for (size_t shot = first; shot < end; shot++)
      pooled[shot] = summary.count ? results[pool] : NAN;
  }
}
