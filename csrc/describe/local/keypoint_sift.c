#include "describe/local/keypoint_sift.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "describe/kernels.h"

enum { POINTS_PER_TASK = 32, DIRECTIONS = 36 };
static const float SMALLEST_SCALE = 0.25F, LARGEST_SCALE = 16384, CLIP = 0.2F;
static const float TURN = 2 * (float)M_PI;

/* The gradient of one level, and a point in that level's pixels. */
typedef struct {
  mr_plane magnitude, angle;
  float x, y, scale, direction;
} patch;

typedef void patch_visitor(void *context, size_t index, const patch *around);

typedef struct {
  const mr_point *points;
  size_t *chosen, chosen_count;
  mr_plane source;
  float shrink;
  patch level;
  patch_visitor *visit;
  void *context;
} level_job;

static mr_status visit_some(void *context, size_t task, size_t worker) {
  (void)worker;
  const level_job *job = context;
  for (size_t i = task * POINTS_PER_TASK;
       i < mr_min((task + 1) * POINTS_PER_TASK, job->chosen_count); i++) {
    mr_point point = job->points[job->chosen[i]];
    patch around = job->level;
    around.x = (point.x * (float)job->source.width - 0.5F) * job->shrink;
    around.y = (point.y * (float)job->source.height - 0.5F) * job->shrink;
    around.scale = point.scale * job->shrink;
    around.direction = point.angle;
    job->visit(job->context, job->chosen[i], &around);
  }
  return MR_OK;
}

/* Goes level by level, so that one buffer serves for every level's gradient. */
static mr_status visit_points(mr_scale_space *space, const mr_point *points, size_t count,
                              patch_visitor *visit, void *context) {
  size_t room = space->source.width * space->source.height + MR_WINDOW_OVERRUN;
  MR_SCOPED float *gradient = mr_allocate(2 * room, sizeof *gradient);
  MR_SCOPED size_t *levels = mr_allocate(2 * count, sizeof *levels);
  if (!gradient || !levels) return mr_out_of_memory();
  for (size_t i = 0; i < count; i++) levels[i] = mr_nearest_level(points[i].scale);
  level_job job = {.points = points,
                   .chosen = levels + count,
                   .source = space->source,
                   .visit = visit,
                   .context = context};
  for (size_t level = 0; level < MR_LEVELS; level++) {
    job.chosen_count = 0;
    for (size_t i = 0; i < count; i++)
      if (levels[i] == level) job.chosen[job.chosen_count++] = i;
    if (job.chosen_count == 0) continue;
    mr_plane layer;
    MR_TRY(mr_get_layer(space, mr_octave_of(level), mr_layer_of(level), &layer));
    job.shrink = 1 / (float)(1 << mr_octave_of(level));
    job.level.magnitude = (mr_plane){gradient, layer.width, layer.height};
    job.level.angle = (mr_plane){gradient + room, layer.width, layer.height};
    for (size_t y = 0; y < layer.height; y++)
      mr_gradient_row(layer, y, mr_plane_row(job.level.magnitude, y),
                      mr_plane_row(job.level.angle, y));
    for (size_t half = 0; half < 2; half++)
      memset(gradient + half * room + layer.width * layer.height, 0,
             MR_WINDOW_OVERRUN * sizeof *gradient);
    MR_TRY(mr_parallel_for(mr_ceil_div(job.chosen_count, POINTS_PER_TASK), visit_some, &job));
  }
  return MR_OK;
}

/* The pixels of an axis within `radius` of `centre`, and their Gaussian weights. */
static size_t fill_axis(mr_window_axis *axis, float centre, float radius, float sigma,
                        size_t pixels) {
  size_t first = mr_clamp_index((ptrdiff_t)ceilf(centre - radius), pixels);
  size_t last = mr_clamp_index((ptrdiff_t)floorf(centre + radius), pixels);
  *axis = (mr_window_axis){.start = (float)first - centre,
                           .count = mr_min(last + 1 - first, MR_WIDEST_WINDOW)};
  /* The ratio of neighbouring weights changes by a constant factor. */
  float rate = -0.5F / (sigma * sigma), factor = expf(2 * rate);
  float weight = expf(rate * axis->start * axis->start), ratio = expf(rate * (2 * axis->start + 1));
  for (size_t i = 0; i < axis->count; i++, weight *= ratio, ratio *= factor)
    axis->weights[i] = weight;
  return first;
}

static void fill_window(mr_window *window, const patch *around, float radius, float sigma) {
  size_t left = fill_axis(&window->x, around->x, radius, sigma, around->angle.width);
  size_t top = fill_axis(&window->y, around->y, radius, sigma, around->angle.height);
  window->magnitude = mr_plane_row(around->magnitude, top) + left;
  window->angle = mr_plane_row(around->angle, top) + left;
  window->stride = around->angle.width;
}

static void orient(void *points, size_t index, const patch *around) {
  mr_window window;
  fill_window(&window, around, 4.5F * around->scale, 1.5F * around->scale);
  float votes[DIRECTIONS] = {0}, smooth[DIRECTIONS] = {0};
  for (size_t y = 0; y < window.y.count; y++)
    for (size_t x = 0; x < window.x.count; x++) {
      size_t pixel = y * window.stride + x;
      float weight = window.magnitude[pixel] * window.x.weights[x] * window.y.weights[y];
      float position = window.angle[pixel] * DIRECTIONS / MR_ORIENTATIONS;
      size_t bin = (size_t)position;
      votes[bin % DIRECTIONS] += weight * (1 - (position - (float)bin));
      votes[(bin + 1) % DIRECTIONS] += weight * (position - (float)bin);
    }
  static const float binomial[] = {1, 4, 6, 4, 1};
  size_t best = 0;
  for (size_t bin = 0; bin < DIRECTIONS; bin++) {
    for (size_t k = 0; k < 5; k++)
      smooth[bin] += binomial[k] * votes[(bin + k + DIRECTIONS - 2) % DIRECTIONS];
    if (smooth[bin] > smooth[best]) best = bin;
  }
  float offset = mr_peak_offset(smooth[(best + DIRECTIONS - 1) % DIRECTIONS], smooth[best],
                                smooth[(best + 1) % DIRECTIONS]);
  ((mr_point *)points)[index].angle = fmodf(((float)best + offset) / DIRECTIONS + 1, 1) * TURN;
}

mr_status mr_orient_points(mr_scale_space *space, mr_point *points, size_t count) {
  return visit_points(space, points, count, orient, points);
}

mr_status mr_check_points(const mr_point *points, size_t count) {
  for (size_t i = 0; i < count; i++) {
    mr_point p = points[i];
    if (!(p.x >= 0 && p.x <= 1 && p.y >= 0 && p.y <= 1))
      return mr_fail(MR_EARGUMENT,
                     "point %zu is at (%g, %g); give x and y as fractions of the width and height",
                     i + 1, p.x, p.y);
    if (!(p.scale >= SMALLEST_SCALE && p.scale <= LARGEST_SCALE) || !isfinite(p.angle))
      return mr_fail(MR_EARGUMENT, "point %zu needs a scale of %g to %g pixels and a finite angle",
                     i + 1, SMALLEST_SCALE, LARGEST_SCALE);
  }
  return MR_OK;
}

/* One channel at one point. */
typedef struct {
  float roots[MR_SIFT_SIZE]; /* of a histogram that sums to `mass` */
  float mass;                /* about the mean gradient */
} histogram;

/* Eight running sums, which the compiler may keep in vectors. */
static float sum_of(const float values[MR_SIFT_SIZE]) {
  float lanes[MR_ORIENTATIONS] = {0}, sum = 0;
  for (size_t i = 0; i < MR_SIFT_SIZE; i += MR_ORIENTATIONS)
    for (size_t lane = 0; lane < MR_ORIENTATIONS; lane++) lanes[lane] += values[i + lane];
  for (size_t lane = 0; lane < MR_ORIENTATIONS; lane++) sum += lanes[lane];
  return sum;
}

static void fill_histogram(void *histograms, size_t index, const patch *around) {
  histogram *out = (histogram *)histograms + index;
  float cell = MR_CELL_PER_SCALE * around->scale, bins[MR_SIFT_SIZE], squares[MR_SIFT_SIZE];
  float cosine = cosf(around->direction), sine = sinf(around->direction);
  mr_window window;
  fill_window(&window, around, 2.5F * cell * (fabsf(cosine) + fabsf(sine)), 2 * cell);
  mr_pick_describe_kernels()->bin_sift(&window, cosine / cell, sine / cell, bins);

  out->mass = sum_of(bins) / (MR_CELLS_ACROSS * MR_CELLS_ACROSS * cell * cell);
  for (size_t i = 0; i < MR_SIFT_SIZE; i++) squares[i] = bins[i] * bins[i];
  float ceiling = CLIP * sqrtf(sum_of(squares));
  for (size_t i = 0; i < MR_SIFT_SIZE; i++) bins[i] = bins[i] < ceiling ? bins[i] : ceiling;
  float scale = out->mass / (sum_of(bins) + 1e-30F);
  for (size_t i = 0; i < MR_SIFT_SIZE; i++) out->roots[i] = sqrtf(scale * bins[i]);
}

mr_status mr_describe_points(mr_channels *channels, mr_scale_space *intensity,
                             const mr_local_descriptor *descriptor, float contrast,
                             const mr_point *points, mr_matrix descriptors) {
  size_t count = descriptors.rows;
  MR_SCOPED histogram *histograms =
      mr_allocate(descriptor->channel_count * count, sizeof *histograms);
  if (!histograms) return mr_out_of_memory();
  for (size_t c = 0; c < descriptor->channel_count; c++) {
    __attribute__((cleanup(mr_free_scale_space))) mr_scale_space colour = {0};
    MR_TRY(mr_get_channel(channels, descriptor->channels[c], &colour.source));
    mr_scale_space *space = descriptor->channels[c] == MR_INTENSITY ? intensity : &colour;
    MR_TRY(visit_points(space, points, count, fill_histogram, histograms + c * count));
  }
  for (size_t i = 0; i < count; i++) {
    float masses[MR_MOST_CHANNELS], scales[MR_MOST_CHANNELS];
    for (size_t c = 0; c < descriptor->channel_count; c++)
      masses[c] = histograms[c * count + i].mass;
    mr_root_scales(descriptor, masses, contrast, scales);
    for (size_t c = 0; c < descriptor->channel_count; c++)
      mr_pick_describe_kernels()->pack_sift(histograms[c * count + i].roots, MR_ORIENTATIONS,
                                            MR_CELLS_ACROSS * MR_ORIENTATIONS, scales[c],
                                            (uint8_t *)mr_row(descriptors, i) + c * MR_SIFT_SIZE);
  }
  return MR_OK;
}
