#include "audio/changes.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"

enum {
  DIMS = MR_BIC_MOST_DIMS,
  STEP = 20, /* frames between the places tried; each change is then moved to the best frame */
  LAG = 40,  /* frames this far apart belong to different syllables */
  USUAL_FRAMES = 1000,
};

typedef enum { LOUD, QUIET, SILENT } loudness;

static const float QUIET_BELOW = -25, FAINT_BELOW = -45, SILENT_BELOW = -59;
static const double PRICE = 3.1, MEAN_WEIGHT = 0.05, SILENCE_WEIGHT = 0.025;

/* What the cost of some frames depends on. Those of neighbouring frames add. */
typedef struct {
  double counts[SILENT + 1], sums[SILENT][DIMS], moments[MR_MOST_MOMENTS];
} totals;

typedef struct {
  mr_matrix frames;
  const float *levels;
  float *whitened; /* shaped like the frames */
  double price;
} recording;

static loudness loudness_at(const recording *sound, size_t row) {
  float level = sound->levels[row];
  return level > QUIET_BELOW ? LOUD : level > SILENT_BELOW ? QUIET : SILENT;
}

/* Cholesky's factor, in place, of a covariance with a little added to its diagonal. */
static void factorise(double lower[DIMS][DIMS], size_t dims) {
  for (size_t i = 0; i < dims; i++) {
    lower[i][i] = 1.01 * lower[i][i] + 0.5;
    for (size_t j = 0; j <= i; j++) {
      for (size_t k = 0; k < j; k++) lower[i][j] -= lower[i][k] * lower[j][k];
      lower[i][j] = j < i ? lower[i][j] / lower[j][j] : sqrt(lower[i][i]);
    }
  }
}

/* Whitens the frames of one loudness by the covariance of their differences, which the changes
 * themselves hardly enter. `rows` is scratch. */
static void whiten(const recording *sound, loudness wanted, size_t *rows) {
  size_t count = 0, dims = sound->frames.cols;
  for (size_t row = 0; row < sound->frames.rows; row++)
    if (loudness_at(sound, row) == wanted) rows[count++] = row;
  if (count < (size_t)2 * LAG) return;
  double lower[DIMS][DIMS] = {0}, x[DIMS], y[DIMS], share = 0.5 / (double)(count - LAG);
  for (size_t at = LAG; at < count; at++) {
    mr_read_doubles(sound->frames, rows[at], x);
    mr_read_doubles(sound->frames, rows[at - LAG], y);
    for (size_t i = 0; i < dims; i++) {
      x[i] -= y[i];
      for (size_t j = 0; j <= i; j++) lower[i][j] += share * x[i] * x[j];
    }
  }
  factorise(lower, dims);
  for (size_t at = 0; at < count; at++) {
    mr_read_doubles(sound->frames, rows[at], x);
    for (size_t i = 0; i < dims; i++) {
      for (size_t j = 0; j < i; j++) x[i] -= lower[i][j] * x[j];
      x[i] /= lower[i][i];
      sound->whitened[rows[at] * dims + i] = (float)x[i];
    }
  }
}

static void add_rows(const recording *sound, size_t first, size_t end, double sign, totals *into) {
  size_t dims = sound->frames.cols;
  for (size_t row = first; row < end; row++) {
    loudness own = loudness_at(sound, row);
    into->counts[own] += sign;
    for (size_t k = 0; own != SILENT && k < dims; k++)
      into->sums[own][k] += sign * sound->whitened[row * dims + k];
    if (sound->levels[row] > FAINT_BELOW)
      mr_add_frame_moments(sound->frames, row, sign, into->moments);
  }
}

/* Sums of squares are the same for every partition, so a scatter is -|sum|^2 / count. */
static double cost(const recording *sound, const totals *part) {
  size_t dims = sound->frames.cols;
  const double *counts = part->counts;
  double all = fmax(counts[LOUD] + counts[QUIET] + counts[SILENT], 1), means = 0;
  for (size_t own = LOUD; own < SILENT; own++) {
    double squares = 0;
    for (size_t k = 0; k < dims; k++) squares += part->sums[own][k] * part->sums[own][k];
    means += squares / fmax(counts[own], 1) / (double)dims;
  }
  return mr_gaussian_cost(part->moments, dims) / mr_bic_charge(dims, USUAL_FRAMES) -
         MEAN_WEIGHT * means - SILENCE_WEIGHT * counts[SILENT] * counts[SILENT] / all;
}

static double cost_between(const recording *sound, const totals *before, const totals *through) {
  totals part = *through;
  for (size_t own = LOUD; own <= SILENT; own++) part.counts[own] -= before->counts[own];
  for (size_t own = LOUD; own < SILENT; own++)
    for (size_t k = 0; k < DIMS; k++) part.sums[own][k] -= before->sums[own][k];
#pragma omp simd
  for (size_t k = 0; k < MR_MOST_MOMENTS; k++) part.moments[k] -= before->moments[k];
  return cost(sound, &part);
}

typedef struct {
  totals before;
  double cost;        /* of the best partition of everything before this place */
  size_t previous;    /* where its last part starts */
  size_t usable_till; /* no part that ends here or later is best started at this place */
  double as_start;    /* the cost so far, if the part being tried starts here */
} place;

/* Optimal partitioning, pruned as in PELT (Killick et al., 2012): a start that is behind by more
 * than one change never catches up. Parts span at least `gap` places. */
static mr_status partition(const recording *sound, size_t last, size_t gap, place *places) {
  places[0].usable_till = SIZE_MAX;
  for (size_t end = 1; end <= last; end++) {
    MR_TRY(mr_check_interrupt());
    place *here = &places[end];
    *here = (place){places[end - 1].before, INFINITY, .usable_till = end < gap ? 0 : SIZE_MAX};
    add_rows(sound, (end - 1) * STEP, mr_min(end * STEP, sound->frames.rows), 1, &here->before);
    for (size_t start = 0; start + gap <= end; start++) {
      place *from = &places[start];
      if (end >= from->usable_till) continue;
      from->as_start = from->cost + cost_between(sound, &from->before, &here->before);
      if (from->as_start + sound->price < here->cost)
        here->cost = from->as_start + sound->price, here->previous = start;
    }
    for (size_t start = 0; start + gap <= end; start++)
      if (places[start].as_start > here->cost)
        places[start].usable_till = mr_min(places[start].usable_till, end + gap);
  }
  return MR_OK;
}

/* The frame near `change` that best divides those from `first` to `end`. */
static size_t refine(const recording *sound, size_t first, size_t change, size_t end) {
  totals before = {0}, after = {0};
  double lowest = INFINITY;
  size_t from = change - STEP, best = change;
  add_rows(sound, first, from, 1, &before);
  add_rows(sound, from, end, 1, &after);
  for (size_t row = from; row < mr_min(change + STEP, end); row++) {
    double total = cost(sound, &before) + cost(sound, &after);
    if (total < lowest) lowest = total, best = row;
    add_rows(sound, row, row + 1, 1, &before);
    add_rows(sound, row, row + 1, -1, &after);
  }
  return best;
}

/* A change between two places can leave a short part, which gains nothing once it is refined. */
static size_t drop_needless(const recording *sound, int32_t *changes, size_t count) {
  totals before = {0};
  size_t kept = 0;
  if (count > 0) add_rows(sound, 0, (size_t)changes[0], 1, &before);
  for (size_t i = 0; i < count; i++) {
    size_t end = i + 1 < count ? (size_t)changes[i + 1] : sound->frames.rows;
    totals after = {0}, both = before;
    add_rows(sound, (size_t)changes[i], end, 1, &after);
    add_rows(sound, (size_t)changes[i], end, 1, &both);
    bool needed = cost(sound, &both) - cost(sound, &before) - cost(sound, &after) > sound->price;
    if (needed) changes[kept++] = changes[i];
    before = needed ? after : both;
  }
  return kept;
}

mr_status mr_find_changes(mr_matrix frames, const float *levels, mr_change_options options,
                          int32_t *changes, size_t *count) {
  size_t last = mr_ceil_div(frames.rows, STEP);
  MR_SCOPED float *whitened = mr_allocate_zeroed(frames.rows + 1, mr_row_bytes(frames));
  MR_SCOPED size_t *rows = mr_allocate(frames.rows + 1, sizeof *rows);
  MR_SCOPED place *places = mr_allocate_zeroed(last + 1, sizeof *places);
  if (!whitened || !rows || !places) return mr_out_of_memory();
  recording sound = {frames, levels, whitened, options.penalty * PRICE};
  whiten(&sound, LOUD, rows);
  whiten(&sound, QUIET, rows);
  MR_TRY(partition(&sound, last, mr_ceil_div(options.shortest, STEP), places));
  size_t found = 0;
  for (size_t at = places[last].previous; at > 0; at = places[at].previous) found++;
  size_t index = found, end = frames.rows;
  for (size_t at = places[last].previous; at > 0; at = places[at].previous) {
    end = refine(&sound, places[at].previous * STEP, at * STEP, end);
    changes[--index] = (int32_t)end;
  }
  *count = drop_needless(&sound, changes, found);
  return MR_OK;
}
