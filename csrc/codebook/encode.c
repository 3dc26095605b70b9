/* The borders of all levels cut a frame into regions, each inside one cell of every level. A
 * descriptor is pooled once, into its region; the cells are then sums of regions. */
#include "codebook/encode.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/table.h"

/* Frames go through in waves, whose pooled groups take about this many bytes. */
enum { WAVE_BYTES = 16 << 20, MAX_STRIPS = MR_MAX_LEVELS * MR_MAX_LEVEL_SIDE };

/* One direction, cut into strips. */
typedef struct {
  float starts[MAX_STRIPS]; /* ascending, from 0 */
  size_t count;
} axis;

typedef struct {
  const mr_codebook *book;
  const mr_pyramid *pyramid;
  axis x, y;
  const mr_matrix *descriptors, *points;
  mr_matrix out;
  /* Frame f has rows first_row[f] to first_row[f + 1] - 1, sorted by region; likewise groups. */
  size_t *first_row, *first_group;
  const uint8_t **rows;
  size_t *group_starts, *group_regions;
  float *sums;
} wave;

size_t mr_pyramid_cells(const mr_pyramid *pyramid) {
  size_t cells = 0;
  for (size_t i = 0; i < pyramid->count; i++)
    cells += pyramid->levels[i].columns * pyramid->levels[i].rows;
  return cells;
}

static float border(size_t part, size_t parts) { return (float)part / (float)parts; }

static size_t strip_at(const axis *along, float position) {
  size_t strip = 0;
  for (size_t i = 1; i < along->count; i++) strip += position >= along->starts[i];
  return strip;
}

static void cut(axis *along, size_t parts) {
  for (size_t part = 1; part < parts; part++) {
    float start = border(part, parts);
    float *before = along->starts + strip_at(along, start);
    if (*before == start) continue;
    memmove(before + 2, before + 1, (along->starts + along->count++ - before - 1) * sizeof start);
    before[1] = start;
  }
}

static size_t part_holding(const axis *along, size_t strip, size_t parts) {
  size_t part = 0;
  while (part + 1 < parts && along->starts[strip] >= border(part + 1, parts)) part++;
  return part;
}

static size_t region_of(const wave *work, mr_matrix points, size_t row) {
  const float *point = (const float *)points.data + row * points.cols;
  return strip_at(&work->y, point[1]) * work->x.count + strip_at(&work->x, point[0]);
}

static size_t most_groups(const wave *work, size_t rows) {
  return mr_min(rows, work->x.count * work->y.count) + rows / MR_MAX_GROUP;
}

/* A counting sort by region. A large region becomes several groups of about equal size. */
static void group_frame(wave *work, size_t frame, size_t *next) {
  mr_matrix descriptors = work->descriptors[frame], points = work->points[frame];
  size_t regions = work->x.count * work->y.count;
  memset(next, 0, regions * sizeof *next);
  for (size_t row = 0; row < descriptors.rows; row++) next[region_of(work, points, row)]++;
  size_t start = work->first_row[frame], group = work->first_group[frame];
  for (size_t region = 0; region < regions; region++) {
    size_t size = next[region], parts = mr_ceil_div(size, MR_MAX_GROUP);
    for (size_t part = 0; part < parts; part++, group++) {
      work->group_starts[group] = start + part * size / parts;
      work->group_regions[group] = region;
    }
    next[region] = start;
    start += size;
  }
  work->first_row[frame + 1] = work->group_starts[group] = start;
  work->first_group[frame + 1] = group;
  for (size_t row = 0; row < descriptors.rows; row++)
    work->rows[next[region_of(work, points, row)]++] =
        (const uint8_t *)descriptors.data + row * descriptors.cols;
}

static mr_status count_nearest(const mr_codebook *book, mr_groups groups, float *sums) {
  MR_SCOPED mr_match *matches = mr_allocate(groups.descriptors.count, sizeof *matches);
  if (!matches) return mr_out_of_memory();
  MR_TRY(mr_nearest(book, groups.descriptors, 1, matches));
  memset(sums, 0, groups.count * book->words * sizeof *sums);
  for (size_t group = 0; group < groups.count; group++)
    for (size_t i = groups.starts[group]; i < groups.starts[group + 1]; i++)
      sums[group * book->words + matches[i].word]++;
  return MR_OK;
}

static mr_status sum_cells(void *context, size_t frame, size_t worker) {
  (void)worker;
  const wave *work = context;
  size_t words = work->book->words, cells = mr_pyramid_cells(work->pyramid);
  MR_SCOPED float *histogram = mr_allocate_zeroed(work->out.cols, sizeof *histogram);
  if (!histogram) return mr_out_of_memory();
  for (size_t group = work->first_group[frame]; group < work->first_group[frame + 1]; group++) {
    size_t region = work->group_regions[group], first_cell = 0;
    const float *sums = work->sums + group * words;
    for (size_t level = 0; level < work->pyramid->count; level++) {
      size_t columns = work->pyramid->levels[level].columns;
      size_t rows = work->pyramid->levels[level].rows;
      size_t cell = part_holding(&work->y, region / work->x.count, rows) * columns +
                    part_holding(&work->x, region % work->x.count, columns);
      float share = (float)(columns * rows) / (float)(cells * work->descriptors[frame].rows);
      float *bins = histogram + (first_cell + cell) * words;
      for (size_t word = 0; word < words; word++) bins[word] += share * sums[word];
      first_cell += columns * rows;
    }
  }
  mr_write_floats(work->out, frame, histogram);
  return MR_OK;
}

static mr_status encode_wave(wave work, double sigma, size_t rows, size_t group_limit) {
  size_t frames = work.out.rows, words = work.book->words;
  MR_SCOPED size_t *firsts = mr_allocate_zeroed(2 * (frames + 1), sizeof *firsts);
  MR_SCOPED size_t *starts = mr_allocate(2 * (group_limit + 1), sizeof *starts);
  MR_SCOPED size_t *next = mr_allocate(work.x.count * work.y.count, sizeof *next);
  MR_SCOPED const uint8_t **sorted = mr_allocate(rows, sizeof *sorted);
  MR_SCOPED float *sums = mr_allocate(group_limit * words, sizeof *sums);
  if (!firsts || !starts || !next || !sorted || !sums) return mr_out_of_memory();
  work.first_row = firsts;
  work.first_group = firsts + frames + 1;
  work.group_starts = starts;
  work.group_regions = starts + group_limit + 1;
  work.rows = sorted;
  work.sums = sums;
  for (size_t frame = 0; frame < frames; frame++) group_frame(&work, frame, next);
  mr_groups groups = {{sorted, rows}, starts, work.first_group[frames]};
  MR_TRY(sigma > 0 ? mr_pool(work.book, groups, mr_softness_of(sigma, words), sums)
                   : count_nearest(work.book, groups, sums));
  return mr_parallel_for(frames, sum_cells, &work);
}

mr_status mr_check_descriptors(const mr_codebook *book, mr_matrix descriptors) {
  if (descriptors.rows == 0 || (descriptors.type == MR_U8 && descriptors.cols == book->dims))
    return MR_OK;
  return mr_fail(MR_EARGUMENT, "this codebook takes descriptors of %zu u8 values, not %zu %s",
                 book->dims, descriptors.cols, mr_type_names[descriptors.type]);
}

static mr_status check_points(mr_matrix points, size_t rows, size_t frame) {
  if (points.rows != rows)
    return mr_fail(MR_EARGUMENT, "frame %zu has %zu descriptors but %zu points", frame + 1, rows,
                   points.rows);
  if (rows > 0 && (points.type != MR_F32 || points.cols < 2))
    return mr_fail(MR_EARGUMENT, "frame %zu: points must be f32 rows that start with x and y",
                   frame + 1);
  for (size_t row = 0; row < rows; row++) {
    const float *point = (const float *)points.data + row * points.cols;
    if (!(point[0] >= 0 && point[0] <= 1 && point[1] >= 0 && point[1] <= 1))
      return mr_fail(MR_EARGUMENT,
                     "frame %zu, point %zu: (%g, %g) is outside the frame; x and y run from 0 to 1",
                     frame + 1, row + 1, point[0], point[1]);
  }
  return MR_OK;
}

mr_status mr_encode(const mr_codebook *book, double sigma, const mr_pyramid *pyramid,
                    const mr_matrix *descriptors, const mr_matrix *points, mr_matrix out) {
  for (size_t frame = 0; frame < out.rows; frame++) {
    MR_TRY(mr_check_descriptors(book, descriptors[frame]));
    MR_TRY(check_points(points[frame], descriptors[frame].rows, frame));
  }
  wave work = {.book = book, .pyramid = pyramid, .x.count = 1, .y.count = 1};
  for (size_t level = 0; level < pyramid->count; level++) {
    cut(&work.x, pyramid->levels[level].columns);
    cut(&work.y, pyramid->levels[level].rows);
  }
  for (size_t first = 0, end = 0; first < out.rows; first = end) {
    size_t rows = 0, groups = 0;
    for (; end < out.rows && groups * book->words * sizeof(float) < WAVE_BYTES; end++) {
      rows += descriptors[end].rows;
      groups += most_groups(&work, descriptors[end].rows);
    }
    work.descriptors = descriptors + first;
    work.points = points + first;
    work.out = mr_slice(out, first, end - first);
    MR_TRY(encode_wave(work, sigma, rows, groups));
  }
  return MR_OK;
}
