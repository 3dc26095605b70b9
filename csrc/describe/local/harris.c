#include "describe/local/harris.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "describe/kernels.h"
#include "describe/local/channels.h"
#include "describe/local/keypoint_sift.h"

static const float INTEGRATION = 1.4F; /* the window's deviation, in those of the derivative */
static const float TRACE_WEIGHT = 0.05F;
static const float TWIN_DISTANCE = 0.5F, TWIN_RATIO = 1.5F; /* in scales */
/* Corners of finer levels than the first seldom survive a change of scale. */
enum { FIRST_LEVEL = 2, FARTHEST_PEAK = 2 };
enum { SMALLEST_OCTAVE = 12, BUCKET = 8 };

/* In pixels of the source. */
typedef struct {
  float x, y, scale, strength;
  size_t order;
} corner;

typedef struct {
  corner *items;
  size_t count, capacity;
} corner_list;

static void free_corners(corner_list *list) { free(list->items); }

static mr_status append(corner_list *list, corner found) {
  if (list->count == list->capacity) {
    list->capacity = mr_max(2 * list->capacity, 1024);
    corner *grown = realloc(list->items, list->capacity * sizeof *grown);
    if (!grown) return mr_out_of_memory();
    list->items = grown;
  }
  found.order = list->count;
  list->items[list->count++] = found;
  return MR_OK;
}

enum { XX, XY, YY, SPARE, WORK_PLANES };

/* det M - k trace^2 M, for the local mean M of the outer product of the gradient, made comparable
 * across scales. `work` has room for WORK_PLANES planes. */
static mr_status measure_corners(mr_plane layer, float sigma, float *work, mr_plane *measure) {
  size_t width = layer.width, size = width * layer.height;
  mr_plane planes[WORK_PLANES];
  for (size_t i = 0; i < WORK_PLANES; i++)
    planes[i] = (mr_plane){work + i * size, width, layer.height};
  float unit = 0.5F * sigma * mr_channel_unit(MR_INTENSITY);
  for (size_t y = 0; y < layer.height; y++)
    mr_pick_describe_kernels()->gradient_products(
        mr_plane_row(layer, (ptrdiff_t)y - 1), mr_plane_row(layer, y), mr_plane_row(layer, y + 1),
        width, unit, mr_plane_row(planes[XX], y), mr_plane_row(planes[XY], y),
        mr_plane_row(planes[YY], y));
  for (size_t i = XX; i <= YY; i++) {
    mr_plane blurred = planes[SPARE];
    MR_TRY(mr_blur(planes[i], INTEGRATION * sigma, blurred));
    planes[SPARE] = planes[i];
    planes[i] = blurred;
  }
  *measure = planes[SPARE];
  for (size_t i = 0; i < size; i++) {
    float xx = planes[XX].data[i], xy = planes[XY].data[i], yy = planes[YY].data[i];
    measure->data[i] = xx * yy - xy * xy - TRACE_WEIGHT * (xx + yy) * (xx + yy);
  }
  return MR_OK;
}

static float laplacian_at(mr_plane plane, ptrdiff_t x, ptrdiff_t y) {
  const float *above = mr_plane_row(plane, y - 1), *row = mr_plane_row(plane, y);
  size_t centre = mr_clamp_index(x, plane.width);
  return above[centre] + mr_plane_row(plane, y + 1)[centre] +
         row[mr_clamp_index(x - 1, plane.width)] + row[mr_clamp_index(x + 1, plane.width)] -
         4 * row[centre];
}

/* |sigma^2 Laplacian| at a level and the two beside it. */
static mr_status laplacians_around(mr_scale_space *space, size_t level, corner at, float out[3]) {
  float shrink = 1 / (float)(1 << mr_octave_of(level)), x = at.x * shrink, y = at.y * shrink;
  ptrdiff_t left = (ptrdiff_t)x, top = (ptrdiff_t)y;
  float right = x - (float)left, down = y - (float)top, variance = 1;
  for (size_t i = 0; i < 3; i++, variance *= 1.587401F) { /* 2^(2/3) a layer */
    mr_plane layer;
    MR_TRY(mr_get_layer(space, mr_octave_of(level), mr_layer_of(level) - 1 + i, &layer));
    float upper =
        (1 - right) * laplacian_at(layer, left, top) + right * laplacian_at(layer, left + 1, top);
    float lower = (1 - right) * laplacian_at(layer, left, top + 1) +
                  right * laplacian_at(layer, left + 1, top + 1);
    out[i] = variance * fabsf((1 - down) * upper + down * lower);
  }
  return MR_OK;
}

/* Climbs the Laplacian from the level nearest to the corner's window. Leaves the scale at 0 if no
 * peak is near. */
static mr_status select_scale(mr_scale_space *space, size_t found_level, corner *found) {
  int level = (int)found_level + 1, heading = 0;
  for (int steps = 0; steps <= FARTHEST_PEAK && level >= 0; steps++) {
    float around[3];
    MR_TRY(laplacians_around(space, (size_t)level, *found, around));
    int uphill = around[2] > around[0] ? 1 : -1;
    if (around[1] > around[1 + uphill]) {
      found->scale = mr_level_sigma((float)level + mr_peak_offset(around[0], around[1], around[2]));
      break;
    }
    if (uphill == -heading) { /* two octaves each place the peak in the other */
      found->scale = mr_level_sigma((float)level + 0.5F * (float)uphill);
      break;
    }
    heading = uphill;
    level += uphill;
  }
  return MR_OK;
}

/* Ties go to the later pixel, so that a symmetric corner is found once. */
static bool is_peak(const float *at, ptrdiff_t row) {
  return *at > at[1] && *at >= at[-1] && *at >= at[-row - 1] && *at >= at[-row] &&
         *at >= at[1 - row] && *at > at[row - 1] && *at > at[row] && *at > at[row + 1];
}

static mr_status find_corners(mr_scale_space *space, size_t level, float least, float *work,
                              corner_list *corners) {
  mr_plane layer, measure;
  MR_TRY(mr_get_layer(space, mr_octave_of(level), mr_layer_of(level), &layer));
  MR_TRY(measure_corners(layer, mr_layer_sigma(mr_layer_of(level)), work, &measure));
  float grow = (float)(1 << mr_octave_of(level));
  ptrdiff_t row = (ptrdiff_t)measure.width;
  for (size_t y = 1; y + 1 < measure.height; y++) {
    MR_TRY(mr_check_interrupt());
    for (size_t x = 1; x + 1 < measure.width; x++) {
      const float *at = measure.data + y * measure.width + x;
      /* One branch, which is seldom taken, rejects most pixels. */
      if (!((*at > least) & (*at > at[1]) & (*at >= at[-1])) || !is_peak(at, row)) continue;
      corner found = {.x = grow * ((float)x + mr_peak_offset(at[-1], *at, at[1])),
                      .y = grow * ((float)y + mr_peak_offset(at[-row], *at, at[row])),
                      .strength = *at};
      MR_TRY(select_scale(space, level, &found));
      if (found.scale > 0) MR_TRY(append(corners, found));
    }
  }
  return MR_OK;
}

static int strongest_first(const void *left, const void *right) {
  const corner *a = left, *b = right;
  if (a->strength != b->strength) return a->strength > b->strength ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

/* The corners kept so far, chained by the square of BUCKET pixels that holds them. Links count
 * from 1. */
typedef struct {
  const corner *kept;
  uint32_t *heads, *next;
  size_t columns, rows;
} corner_map;

static size_t bucket_of(float position, size_t buckets) {
  return mr_clamp_index((ptrdiff_t)(position / BUCKET), buckets);
}

static bool has_twin(const corner_map *map, corner c) {
  float reach = TWIN_DISTANCE * c.scale;
  for (size_t y = bucket_of(c.y - reach, map->rows); y <= bucket_of(c.y + reach, map->rows); y++)
    for (size_t x = bucket_of(c.x - reach, map->columns); x <= bucket_of(c.x + reach, map->columns);
         x++)
      for (uint32_t link = map->heads[y * map->columns + x]; link; link = map->next[link - 1]) {
        corner other = map->kept[link - 1];
        if (fabsf(other.x - c.x) < reach && fabsf(other.y - c.y) < reach &&
            other.scale < TWIN_RATIO * c.scale && c.scale < TWIN_RATIO * other.scale)
          return true;
      }
  return false;
}

/* Neighbouring levels find the same corner and climb to the same scale; the strongest stays. */
static mr_status keep_strongest(corner_list *corners, size_t limit, mr_plane source) {
  if (corners->count == 0) return MR_OK;
  qsort(corners->items, corners->count, sizeof(corner), strongest_first);
  size_t columns = mr_ceil_div(source.width, BUCKET), rows = mr_ceil_div(source.height, BUCKET);
  MR_SCOPED uint32_t *links = mr_allocate_zeroed(columns * rows + corners->count, sizeof *links);
  if (!links) return mr_out_of_memory();
  corner_map map = {corners->items, links, links + columns * rows, columns, rows};
  size_t kept = 0;
  for (size_t i = 0; i < corners->count && kept < limit; i++) {
    corner c = corners->items[i];
    if (has_twin(&map, c)) continue;
    uint32_t *head = &map.heads[bucket_of(c.y, rows) * columns + bucket_of(c.x, columns)];
    corners->items[kept] = c;
    map.next[kept] = *head;
    *head = (uint32_t)++kept;
  }
  corners->count = kept;
  return MR_OK;
}

mr_status mr_harris_laplace(mr_scale_space *space, mr_harris_options options, mr_point *points,
                            size_t *count) {
  mr_plane source = space->source;
  __attribute__((cleanup(free_corners))) corner_list corners = {0};
  MR_SCOPED float *work = mr_allocate(WORK_PLANES * source.width * source.height, sizeof *work);
  if (!work) return mr_out_of_memory();
  size_t side = mr_min(source.width, source.height);
  for (size_t level = FIRST_LEVEL; side >> mr_octave_of(level) >= SMALLEST_OCTAVE; level++)
    MR_TRY(find_corners(space, level, powf(options.threshold, 4), work, &corners));
  MR_TRY(keep_strongest(&corners, options.limit, source));
  *count = corners.count;
  for (size_t i = 0; i < corners.count; i++) {
    corner c = corners.items[i];
    points[i] = (mr_point){(c.x + 0.5F) / (float)source.width, (c.y + 0.5F) / (float)source.height,
                           c.scale, 0};
  }
  return options.oriented ? mr_orient_points(space, points, *count) : MR_OK;
}
