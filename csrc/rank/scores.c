#include "rank/scores.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { CHUNK = 64 * MR_SCORE_BLOCK };

int32_t mr_entry_of(const mr_scores *scores, int32_t position) {
  if (!scores->positions) return position;
  size_t low = 0;
  for (size_t left = scores->entries; left > 1; left -= left / 2)
    low += scores->positions[low + left / 2] <= position ? left / 2 : 0;
  return scores->entries && scores->positions[low] == position ? (int32_t)low : MR_NO_ITEM;
}

/* If the scores are the formula `x op constant`, gives x and the constant. */
static const mr_scores *peel(const mr_scores *scores, mr_operator op, double *constant) {
  if (scores->operations == 0 || scores->operation.op != op || scores->y) return scores;
  *constant = scores->operation.y_stand_in;
  return scores->x;
}

const double *mr_read_scores(const mr_scores *scores, size_t first, size_t count, double *buffer) {
  if (scores->values) return scores->values + first;
  if (scores->floats) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) buffer[i] = scores->floats[first + i];
    return buffer;
  }
  mr_scaling scaling = {.shift = 0, .divisor = 0, .weight = 1};
  const mr_scores *source = peel(scores, MR_MULTIPLY, &scaling.weight);
  source = peel(peel(source, MR_DIVIDE, &scaling.divisor), MR_SUBTRACT, &scaling.shift);
  if (scaling.divisor != 0) {
    const double *raw = mr_read_scores(source, first, count, buffer);
    MR_PICK_AVX2(mr_rescale_avx2, mr_rescale_plain)(scaling, raw, count, buffer);
    return buffer;
  }
  _Alignas(MR_ALIGNMENT) double second[MR_SCORE_BLOCK];
  const double *x = scores->x ? mr_read_scores(scores->x, first, count, buffer) : NULL;
  const double *y = scores->y ? mr_read_scores(scores->y, first, count, x ? second : buffer) : NULL;
  MR_PICK_AVX2(mr_operate_avx2, mr_operate_plain)(scores->operation, x, y, count, buffer);
  return buffer;
}

double mr_score_at(const mr_scores *scores, size_t entry) {
  double buffer;
  return *mr_read_scores(scores, entry, 1, &buffer);
}

/* One pass that either stores the values or summarises each chunk. */
typedef struct {
  const mr_scores *scores;
  double *values;
  mr_summary *summaries;
} pass;

static const mr_summary NOTHING = {0, INFINITY, -INFINITY};

static mr_status pass_over_chunk(void *context, size_t chunk, size_t worker) {
  (void)worker;
  const pass *job = context;
  mr_summary summary = NOTHING;
  size_t end = mr_min(job->scores->entries, (chunk + 1) * CHUNK);
  for (size_t first = chunk * CHUNK; first < end; first += MR_SCORE_BLOCK) {
    _Alignas(MR_ALIGNMENT) double buffer[MR_SCORE_BLOCK];
    size_t count = mr_min(MR_SCORE_BLOCK, end - first);
    const double *block = mr_read_scores(job->scores, first, count, buffer);
    if (job->values)
      memcpy(job->values + first, block, count * sizeof *block);
    else
      MR_PICK_AVX2(mr_summarise_avx2, mr_summarise_plain)(block, count, &summary);
  }
  if (job->summaries) job->summaries[chunk] = summary;
  return MR_OK;
}

mr_status mr_work_out(const mr_scores *scores, double *values) {
  pass job = {scores, values, NULL};
  return mr_parallel_for(mr_ceil_div(scores->entries, CHUNK), pass_over_chunk, &job);
}

mr_status mr_summarise(const mr_scores *scores, mr_summary *summary) {
  size_t chunks = mr_ceil_div(scores->entries, CHUNK);
  MR_SCOPED mr_summary *parts = mr_allocate(chunks, sizeof *parts);
  if (!parts) return mr_out_of_memory();
  MR_TRY(mr_parallel_for(chunks, pass_over_chunk, &(pass){scores, NULL, parts}));
  *summary = NOTHING;
  for (size_t chunk = 0; chunk < chunks; chunk++) {
    summary->count += parts[chunk].count;
    summary->lowest = fmin(summary->lowest, parts[chunk].lowest);
    summary->highest = fmax(summary->highest, parts[chunk].highest);
  }
  return MR_OK;
}

/* A sum for each place in the block: they vectorise, and round less than one long sum. */
double mr_total(const mr_scores *scores) {
  _Alignas(MR_ALIGNMENT) double buffer[MR_SCORE_BLOCK], sums[MR_SCORE_BLOCK] = {0};
  for (size_t first = 0; first < scores->entries; first += MR_SCORE_BLOCK) {
    size_t count = mr_min(MR_SCORE_BLOCK, scores->entries - first);
    const double *block = mr_read_scores(scores, first, count, buffer);
    MR_PICK_AVX2(mr_operate_avx2, mr_operate_plain)
    ((mr_operation){MR_ADD, NAN, 0}, sums, block, count, sums);
  }
  double total = 0;
  for (size_t i = 0; i < mr_min(MR_SCORE_BLOCK, scores->entries); i++) total += sums[i];
  return total;
}

/* The entry of `other` that stands for the same item. */
static int32_t counterpart(const mr_scores *scores, size_t entry, const mr_scores *other) {
  int32_t position = mr_position_of(scores, entry);
  if (scores->items != other->items)
    position = mr_find_item(other->items, mr_item_id(scores->items, position));
  return mr_entry_of(other, position);
}

/* Walks the shorter of the two, and looks its items up in the longer. */
mr_status mr_project(const mr_scores *from, const mr_scores *onto, double *values) {
  bool gather = onto->entries < from->entries;
  if (from->items != onto->items) MR_TRY(mr_index_items(gather ? from->items : onto->items));
  double outside = from->outside;
#pragma omp simd
  for (size_t entry = 0; entry < onto->entries; entry++) values[entry] = outside;
  if (gather) {
    for (size_t entry = 0; entry < onto->entries; entry++) {
      int32_t source = counterpart(onto, entry, from);
      if (source != MR_NO_ITEM) values[entry] = mr_score_at(from, source);
    }
    return MR_OK;
  }
  for (size_t first = 0; first < from->entries; first += MR_SCORE_BLOCK) {
    double buffer[MR_SCORE_BLOCK];
    size_t count = mr_min(MR_SCORE_BLOCK, from->entries - first);
    const double *block = mr_read_scores(from, first, count, buffer);
    for (size_t i = 0; i < count; i++) {
      int32_t target = counterpart(from, first + i, onto);
      if (target != MR_NO_ITEM) values[target] = block[i];
    }
  }
  return MR_OK;
}
