#include "audio/bic.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"

enum {
  MOST_MOMENTS = (MR_BIC_MOST_DIMS + 1) * (MR_BIC_MOST_DIMS + 2) / 2,
  STEP = 20, /* frames between the places tried; each change is then moved to the best frame */
  USUAL_FRAMES = 1000,
};

/* Added to each variance, so that silence and steady tones do not outweigh all else. MFCCs in dB
 * vary far more. */
static const double VARIANCE_FLOOR = 0.5;

/* Each variance is also raised by this share. Otherwise one Gaussian, stretched along a line, would
 * cheaply cover two steady sounds however far apart their means. */
static const double SHRINKAGE = 0.03;

static void add_frame(mr_matrix frames, size_t row, double sign, double *moments) {
  double x[MR_BIC_MOST_DIMS + 1] = {1};
  mr_read_doubles(frames, row, x + 1);
  for (size_t i = 0; i <= frames.cols; i++)
    for (size_t j = 0; j <= i; j++) *moments++ += sign * x[i] * x[j];
}

void mr_add_moments(mr_matrix frames, double *moments) {
  for (size_t row = 0; row < frames.rows; row++) add_frame(frames, row, 1, moments);
}

/* n log|S| / 2. Eliminating the constant from the moments leaves n S, so this is one LDL'. */
static double cost(const double *moments, size_t dims) {
  double count = moments[0], lower[MR_BIC_MOST_DIMS + 1][MR_BIC_MOST_DIMS + 1];
  if (count < 0.5) return 0;
  size_t size = dims + 1;
  for (size_t i = 0; i < size; i++)
    for (size_t j = 0; j <= i; j++) lower[j][i] = *moments++;
  for (size_t j = 1; j < size; j++)
    lower[j][j] += SHRINKAGE * (lower[j][j] - lower[0][j] * lower[0][j] / count);
  double sum = 0;
  for (size_t j = 0; j < size; j++) {
    double pivot = j ? fmax(lower[j][j], 0) + VARIANCE_FLOOR * count : count;
    sum += log(pivot / count);
    for (size_t i = j + 1; i < size; i++) {
      double factor = lower[j][i] / pivot;
#pragma omp simd
      for (size_t k = i; k < size; k++) lower[i][k] -= factor * lower[j][k];
    }
  }
  return count * sum / 2;
}

static double cost_of_mix(const double *a, double of_a, const double *b, double of_b, size_t dims) {
  double mixed[MOST_MOMENTS] = {0};
  for (size_t k = 0; k < mr_moment_count(dims); k++) mixed[k] = of_a * a[k] + of_b * b[k];
  return cost(mixed, dims);
}

static double charge(size_t dims, double frames) {
  return (double)(mr_moment_count(dims) - 1) * log(fmax(frames, 2)) / 2;
}

double mr_bic_distance(const double *a, const double *b, size_t dims, double most) {
  double of_a = a[0] > most ? most / a[0] : 1, of_b = b[0] > most ? most / b[0] : 1;
  double gain = cost_of_mix(a, of_a, b, of_b, dims) - of_a * cost(a, dims) - of_b * cost(b, dims);
  return gain / charge(dims, of_a * a[0] + of_b * b[0]);
}

/* The frame near `change` that best divides those from `first` to `end`. */
static size_t refine(mr_matrix frames, size_t first, size_t change, size_t end) {
  double before[MOST_MOMENTS] = {0}, after[MOST_MOMENTS] = {0}, lowest = INFINITY;
  size_t from = change - STEP, best = change;
  mr_add_moments(mr_slice(frames, first, from - first), before);
  mr_add_moments(mr_slice(frames, from, end - from), after);
  for (size_t row = from; row < mr_min(change + STEP, end); row++) {
    double total = cost(before, frames.cols) + cost(after, frames.cols);
    if (total < lowest) lowest = total, best = row;
    add_frame(frames, row, 1, before);
    add_frame(frames, row, -1, after);
  }
  return best;
}

/* A change between two places can leave a short part, which gains nothing once it is refined. */
static size_t drop_needless(mr_matrix frames, double price, int32_t *changes, size_t count) {
  double before[MOST_MOMENTS] = {0};
  size_t kept = 0, width = mr_moment_count(frames.cols);
  if (count > 0) mr_add_moments(mr_slice(frames, 0, (size_t)changes[0]), before);
  for (size_t i = 0; i < count; i++) {
    double after[MOST_MOMENTS] = {0};
    size_t first = (size_t)changes[i], end = i + 1 < count ? (size_t)changes[i + 1] : frames.rows;
    mr_add_moments(mr_slice(frames, first, end - first), after);
    double apart = cost(before, frames.cols) + cost(after, frames.cols);
    bool needed = cost_of_mix(before, 1, after, 1, frames.cols) - apart > price;
    if (needed) changes[kept++] = changes[i];
    for (size_t k = 0; k < width; k++) before[k] = after[k] + (needed ? 0 : before[k]);
  }
  return kept;
}

typedef struct {
  double cost;        /* of the best partition of everything before this place */
  size_t previous;    /* where its last part starts */
  size_t usable_till; /* no part that ends here or later is best started at this place */
} place;

/* Optimal partitioning, pruned as in PELT (Killick et al., 2012): a start that is behind by more
 * than one change never catches up. */
static mr_status partition(const double *running, size_t dims, size_t last, size_t gap,
                           double price, place *places) {
  size_t width = mr_moment_count(dims);
  MR_SCOPED double *through = mr_allocate(last + 1, sizeof *through);
  if (!through) return mr_out_of_memory();
  places[0] = (place){.usable_till = SIZE_MAX};
  for (size_t end = 1; end <= last; end++) {
    MR_TRY(mr_check_interrupt());
    places[end] = (place){.cost = INFINITY, .usable_till = end < gap ? 0 : SIZE_MAX};
    for (size_t start = 0; start + gap <= end; start++) {
      through[start] = INFINITY;
      if (end >= places[start].usable_till) continue;
      through[start] = places[start].cost +
                       cost_of_mix(running + end * width, 1, running + start * width, -1, dims);
      if (through[start] + price < places[end].cost)
        places[end].cost = through[start] + price, places[end].previous = start;
    }
    for (size_t start = 0; start + gap <= end; start++)
      if (through[start] > places[end].cost)
        places[start].usable_till = mr_min(places[start].usable_till, end + gap);
  }
  return MR_OK;
}

mr_status mr_find_changes(mr_matrix frames, mr_change_options options, int32_t *changes,
                          size_t *count) {
  size_t width = mr_moment_count(frames.cols), last = mr_ceil_div(frames.rows, STEP);
  MR_SCOPED double *running = mr_allocate_zeroed(last + 1, width * sizeof *running);
  MR_SCOPED place *places = mr_allocate(last + 1, sizeof *places);
  if (!running || !places) return mr_out_of_memory();
  for (size_t step = 0; step < last; step++) {
    double *next = running + (step + 1) * width;
    memcpy(next, next - width, width * sizeof *next);
    mr_add_moments(mr_slice(frames, step * STEP, mr_min(STEP, frames.rows - step * STEP)), next);
  }
  double price = options.penalty * charge(frames.cols, USUAL_FRAMES);
  MR_TRY(partition(running, frames.cols, last, mr_ceil_div(options.shortest, STEP), price, places));
  *count = 0;
  for (size_t at = places[last].previous; at > 0; at = places[at].previous) ++*count;
  size_t index = *count, end = frames.rows;
  for (size_t at = places[last].previous; at > 0; at = places[at].previous) {
    end = refine(frames, places[at].previous * STEP, at * STEP, end);
    changes[--index] = (int32_t)end;
  }
  *count = drop_needless(frames, price, changes, *count);
  return MR_OK;
}
