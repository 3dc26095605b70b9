/* A radix sort from the most significant bits. It leaves alone the buckets past the last wanted
 * place, so it also selects, and it breaks ties by going on through the bytes of the ids. */
#include "rank/order.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { SHORT_LIST = 24, MOST_BITS = 11, DEEPEST = 24, CHUNK = 1 << 15 };

/* Turns a double's bits into a key that ascends as the double descends, and back. */
static uint64_t flip(uint64_t bits) { return bits >> 63 ? bits : bits ^ INT64_MAX; }

/* Eight bytes of an id, as a key that ascends as the id descends. */
static uint64_t id_key(mr_id id, size_t offset) {
  uint64_t key = 0;
  for (size_t i = offset; i < offset + 8; i++)
    key = key << 8 | (i < id.length ? (uint8_t)id.bytes[i] : 0);
  return ~key;
}

static inline int compare(const void *left, const void *right, void *items) {
  const mr_ranked *a = left, *b = right;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return mr_compare_ids(mr_item_id(items, b->position), mr_item_id(items, a->position));
}

static void insertion_sort(const mr_items *items, mr_ranked *list, size_t count) {
  for (size_t i = 1; i < count; i++) {
    mr_ranked moving = list[i];
    size_t j = i;
    for (; j > 0 && compare(&moving, &list[j - 1], (void *)items) < 0; j--) list[j] = list[j - 1];
    list[j] = moving;
  }
}

typedef struct {
  const mr_items *items;
  mr_ranked *spare;
  size_t id_bytes; /* that all the ids in the list are known to share */
  int depth;
} sorting;

static void sort(sorting at, mr_ranked *list, size_t count, size_t wanted);

static void sort_ties(sorting at, mr_ranked *list, size_t count, size_t wanted) {
  uint64_t shared = list[0].key;
  for (size_t i = 0; i < count; i++)
    list[i].key = id_key(mr_item_id(at.items, list[i].position), at.id_bytes);
  at.id_bytes += 8;
  sort(at, list, count, wanted);
  for (size_t i = 0; i < count; i++) list[i].key = shared;
}

static void sort_buckets(sorting at, mr_ranked *list, size_t count, size_t wanted, uint64_t lowest,
                         uint64_t span) {
  int bits = (int)mr_min(MOST_BITS, 64 - __builtin_clzll(count));
  int shift = (int)mr_max(64 - __builtin_clzll(span), bits) - bits;
  size_t buckets = (span >> shift) + 1;
  uint32_t ends[1 << MOST_BITS];
  memset(ends, 0, buckets * sizeof *ends);
  for (size_t i = 0; i < count; i++) ends[(list[i].key - lowest) >> shift]++;
  for (uint32_t bucket = 0, first = 0; bucket < buckets; bucket++) {
    uint32_t size = ends[bucket];
    ends[bucket] = first;
    first += size;
  }
  for (size_t i = 0; i < count; i++) at.spare[ends[(list[i].key - lowest) >> shift]++] = list[i];
  memcpy(list, at.spare, count * sizeof *list);

  /* One insertion sort serves each stretch of short buckets. */
  size_t first = 0, sorted = 0;
  for (size_t bucket = 0; bucket < buckets && first < wanted; first = ends[bucket++]) {
    if (ends[bucket] - first <= SHORT_LIST) continue;
    insertion_sort(at.items, list + sorted, first - sorted);
    sort(at, list + first, ends[bucket] - first, wanted - first);
    sorted = ends[bucket];
  }
  insertion_sort(at.items, list + sorted, first - sorted);
}

static void sort(sorting at, mr_ranked *list, size_t count, size_t wanted) {
  if (count <= SHORT_LIST) {
    insertion_sort(at.items, list, count);
  } else if (++at.depth > DEEPEST) { /* long ids that are nearly equal must not fill the stack */
    qsort_r(list, count, sizeof *list, compare, (void *)at.items);
  } else {
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
      lowest = list[i].key < lowest ? list[i].key : lowest;
      highest = list[i].key > highest ? list[i].key : highest;
    }
    if (lowest == highest)
      sort_ties(at, list, count, wanted);
    else
      sort_buckets(at, list, count, wanted, lowest, highest - lowest);
  }
}

void mr_sort_best(const mr_items *items, mr_ranked *list, size_t count, size_t wanted,
                  mr_ranked *spare) {
  for (size_t i = 0; i < count; i++) {
    list[i].score += 0.0; /* -0 ties with 0 */
    list[i].key = flip(list[i].key);
  }
  sort((sorting){items, spare, 0, 0}, list, count, wanted);
  for (size_t i = 0; i < count; i++) list[i].key = flip(list[i].key);
}

/* Each worker collects the scores that reach a bar, and raises the bar when its list is full. */
typedef struct {
  const mr_scores *scores;
  size_t wanted, chunk, room;
  mr_ranked *lists; /* for each worker, `room` places and as many spare */
  size_t *counts;
  _Atomic double bar; /* a guess at first; once raised, `wanted` scores reach it */
} selection;

static mr_status select_from_chunk(void *context, size_t chunk, size_t worker) {
  selection *job = context;
  const mr_scores *scores = job->scores;
  mr_ranked *list = job->lists + 2 * worker * job->room;
  size_t held = job->counts[worker], end = mr_min(scores->entries, (chunk + 1) * job->chunk);
  for (size_t first = chunk * job->chunk; first < end; first += MR_SCORE_BLOCK) {
    _Alignas(MR_ALIGNMENT) double buffer[MR_SCORE_BLOCK];
    uint16_t reached[MR_SCORE_BLOCK];
    size_t count = mr_min(MR_SCORE_BLOCK, end - first);
    if (held + count > job->room) {
      mr_sort_best(scores->items, list, held, job->wanted, list + job->room);
      held = job->wanted;
      if (list[held - 1].score > job->bar) job->bar = list[held - 1].score;
    }
    const double *block = mr_read_scores(scores, first, count, buffer);
    count = MR_PICK_AVX2(mr_reaching_avx2, mr_reaching_plain)(block, count, job->bar, reached);
    for (size_t i = 0; i < count; i++) {
      size_t entry = first + reached[i];
      list[held++] = (mr_ranked){{block[reached[i]]}, mr_position_of(scores, entry), entry};
    }
  }
  job->counts[worker] = held;
  return MR_OK;
}

/* A score that `wanted` are likely to reach, from a sample. It spares most of the sorting. */
static double guess_bar(const mr_scores *scores, size_t wanted) {
  enum { STRETCHES = 32, STRETCH = 32, SAMPLE = STRETCHES * STRETCH };
  if (scores->entries < 8 * mr_max(wanted, SAMPLE)) return -INFINITY;
  mr_ranked sample[2 * SAMPLE];
  size_t held = 0;
  for (size_t stretch = 0; stretch < STRETCHES; stretch++) {
    _Alignas(MR_ALIGNMENT) double buffer[MR_SCORE_BLOCK];
    size_t first = stretch * (scores->entries / STRETCHES);
    const double *block = mr_read_scores(scores, first, STRETCH, buffer);
    for (size_t i = 0; i < STRETCH; i++)
      if (!isnan(block[i]))
        sample[held++] = (mr_ranked){{block[i]}, mr_position_of(scores, first + i), first + i};
  }
  double expected = (double)wanted * SAMPLE / (double)scores->entries;
  size_t place = (size_t)(expected + 3 * sqrt(expected)) + 3;
  if (place > held) return -INFINITY;
  mr_sort_best(scores->items, sample, held, place, sample + SAMPLE);
  return sample[place - 1].score;
}

/* Leaves the scores that may be among the best at the start of the first list. */
static mr_status collect(selection *job, size_t chunks, size_t workers, size_t *held) {
  memset(job->counts, 0, workers * sizeof *job->counts);
  MR_TRY(mr_parallel_for(chunks, select_from_chunk, job));
  *held = job->counts[0];
  for (size_t worker = 1; worker < workers; worker++) {
    const mr_ranked *list = job->lists + 2 * worker * job->room;
    memmove(job->lists + *held, list, job->counts[worker] * sizeof *list);
    *held += job->counts[worker];
  }
  return MR_OK;
}

mr_status mr_rank(const mr_scores *scores, size_t wanted, mr_ranked *best, size_t *count) {
  *count = 0;
  wanted = mr_min(wanted, scores->entries);
  if (wanted == 0) return MR_OK;
  size_t chunk = mr_max(CHUNK, 16 * wanted), chunks = mr_ceil_div(scores->entries, chunk);
  size_t workers = mr_min(chunks, mr_threads());
  size_t room = mr_min(scores->entries, 3 * wanted + 2 * MR_SCORE_BLOCK);
  MR_SCOPED mr_ranked *lists = mr_allocate(2 * workers * room, sizeof *lists);
  MR_SCOPED size_t *counts = mr_allocate(workers, sizeof *counts);
  if (!lists || !counts) return mr_out_of_memory();
  selection job = {scores, wanted, chunk, room, lists, counts, guess_bar(scores, wanted)};
  size_t held;
  MR_TRY(collect(&job, chunks, workers, &held));
  if (held < wanted && job.bar > -INFINITY) {
    job.bar = -INFINITY;
    MR_TRY(collect(&job, chunks, workers, &held));
  }
  mr_sort_best(scores->items, lists, held, wanted, lists + held);
  *count = mr_min(held, wanted);
  memcpy(best, lists, *count * sizeof *best);
  return MR_OK;
}
