/* Nearest words and soft assignment on the CPU. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "codebook/compare.h"
#include "kernel/table.h"

/* Descriptors that meet each panel while it is in the first-level cache. */
enum { BLOCK = 4 * MR_TILE, BLOCKS_PER_TASK = 8 };

/* A block's keys and lowest keys, as [panel][descriptor]. */
typedef struct {
  uint8_t *padded;
  int32_t *keys, *least;
  uint32_t *panels;
  float *weights, *sums;
} workspace;

typedef struct {
  const mr_codebook *book;
  mr_comparer comparer;
  workspace *workspaces;
  mr_groups groups;
  size_t keep; /* 0 when pooling */
  mr_match *matches;
  mr_softness softness;
  float *sums;
} job;

static workspace *workspace_of(const job *work, size_t worker) {
  workspace *space = &work->workspaces[worker];
  if (space->padded) return space;
  size_t panels = work->book->panels, lanes = work->keep == 0 ? panels * MR_PANEL : 0;
  *space = (workspace){
      .padded = mr_allocate(BLOCK, work->book->stride),
      .keys = mr_allocate(lanes * BLOCK, sizeof *space->keys),
      .least = mr_allocate_zeroed(panels * BLOCK + MR_TILE_SLACK, sizeof *space->least),
      .panels = mr_allocate(panels, sizeof *space->panels),
      .weights = mr_allocate(lanes, sizeof *space->weights),
      .sums = mr_allocate(lanes, sizeof *space->sums),
  };
  bool complete = space->padded && space->keys && space->least && space->panels && space->weights &&
                  space->sums;
  return complete ? space : NULL;
}

static mr_status run(job *work, size_t tasks, mr_task *task) {
  size_t workers = mr_threads();
  MR_SCOPED workspace *spaces = mr_allocate_zeroed(workers, sizeof *spaces);
  if (!spaces) return mr_out_of_memory();
  work->workspaces = spaces;
  work->comparer = mr_pick_comparer();
  mr_status status = mr_parallel_for(tasks, task, work);
  for (workspace *space = spaces; space < spaces + workers; space++) {
    free(space->padded);
    free(space->keys);
    free(space->least);
    free(space->panels);
    free(space->weights);
    free(space->sums);
  }
  return status;
}

static void compare_block(const job *work, const workspace *space, size_t first, size_t count) {
  const mr_codebook *book = work->book;
  mr_probe probes[BLOCK];
  mr_load_probes(book, &work->comparer, work->groups.descriptors.rows + first, count, space->padded,
                 probes);
  for (size_t panel = 0; panel < book->panels; panel++)
    work->comparer.compare(book, panel, probes, count,
                           work->keep == 0 ? space->keys + panel * BLOCK * MR_PANEL : NULL,
                           space->least + panel * BLOCK);
}

static mr_status find_nearest(void *context, size_t task, size_t worker) {
  const job *work = context;
  const workspace *space = workspace_of(work, worker);
  if (!space) return mr_out_of_memory();
  size_t end = mr_min((task + 1) * BLOCKS_PER_TASK * BLOCK, work->groups.descriptors.count);
  for (size_t first = task * BLOCKS_PER_TASK * BLOCK; first < end; first += BLOCK) {
    size_t count = mr_min(BLOCK, end - first);
    compare_block(work, space, first, count);
    for (size_t i = 0; i < count; i++)
      mr_shortlist(space->least + i, BLOCK, work->book->panels, work->keep,
                   work->matches + (first + i) * work->keep);
  }
  return MR_OK;
}

mr_status mr_nearest_cpu(const mr_codebook *book, mr_descriptors descriptors, size_t keep,
                         mr_match *matches) {
  job work = {.book = book, .groups.descriptors = descriptors, .keep = keep, .matches = matches};
  return run(&work, mr_ceil_div(descriptors.count, BLOCKS_PER_TASK * BLOCK), find_nearest);
}

static void weigh_block(const job *work, const workspace *space, size_t count) {
  size_t panels = work->book->panels;
  const int32_t *least = space->least;
  int32_t lowest[BLOCK];
  memcpy(lowest, least, sizeof lowest);
  for (size_t panel = 1; panel < panels; panel++)
    for (size_t i = 0; i < BLOCK; i++)
      lowest[i] = least[panel * BLOCK + i] < lowest[i] ? least[panel * BLOCK + i] : lowest[i];
  for (size_t i = 0; i < count; i++) {
    int32_t nearest = mr_key_distance(lowest[i]);
    int32_t beyond = mr_first_key_beyond(work->softness, nearest);
    size_t within = 0;
    for (size_t panel = 0; panel < panels; panel++) {
      space->panels[within] = (uint32_t)panel;
      within += least[panel * BLOCK + i] < beyond;
    }
    mr_neighbours near = {space->keys + i * MR_PANEL, BLOCK * MR_PANEL, space->panels, within,
                          nearest};
    work->comparer.weigh(&near, work->softness, space->weights, space->sums);
  }
}

static mr_status pool_group(void *context, size_t group, size_t worker) {
  const job *work = context;
  const workspace *space = workspace_of(work, worker);
  if (!space) return mr_out_of_memory();
  memset(space->sums, 0, work->book->panels * MR_PANEL * sizeof *space->sums);
  size_t end = work->groups.starts[group + 1], words = work->book->words;
  for (size_t first = work->groups.starts[group]; first < end; first += BLOCK) {
    size_t count = mr_min(BLOCK, end - first);
    compare_block(work, space, first, count);
    weigh_block(work, space, count);
  }
  memcpy(work->sums + group * words, space->sums, words * sizeof *work->sums);
  return MR_OK;
}

mr_status mr_pool_cpu(const mr_codebook *book, mr_groups groups, mr_softness softness,
                      float *sums) {
  job work = {.book = book, .groups = groups, .softness = softness, .sums = sums};
  return run(&work, groups.count, pool_group);
}
