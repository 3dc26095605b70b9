#include "media/boundaries.h"

#include "base/memory.h"
#include "media/history.h"

enum { SHORTEST_SHOT = 5, BLENDS = 256, BLEND_LAG = MR_CUT_DELAY + MR_BLEND_DELAY };

_Static_assert(BLEND_LAG + 2 * MR_LONGEST_RADIUS <= MR_BOUNDARY_DELAY, "rival blends are known");
_Static_assert(MR_BOUNDARY_DELAY + MR_LONGEST_RADIUS < MR_HISTORY, "settled frames are remembered");

struct mr_boundaries {
  mr_history history;
  mr_blend blends[BLENDS]; /* by frame, modulo the length */
  long latest;             /* the latest boundary, or 0 */
  uint8_t *halves[3];      /* room to shrink each plane */
  size_t room[3];
};

mr_status mr_new_boundaries(mr_boundaries **out) {
  *out = calloc(1, sizeof **out);
  return *out ? MR_OK : mr_out_of_memory();
}

void mr_free_boundaries(mr_boundaries *boundaries) {
  for (size_t i = 0; boundaries && i < 3; i++) free(boundaries->halves[i]);
  free(boundaries);
}

/* Halves a plane until it is less than twice as wide as the grid that samples it. */
static mr_status shrink(mr_boundaries *boundaries, int index, mr_plane *plane) {
  size_t needed = (plane->width + 64) * plane->height, grid = index ? 2 : 1;
  if (needed > boundaries->room[index]) {
    free(boundaries->halves[index]);
    boundaries->halves[index] = malloc(needed);
    boundaries->room[index] = boundaries->halves[index] ? needed : 0;
    if (!boundaries->halves[index]) return mr_out_of_memory();
  }
  uint8_t *next = boundaries->halves[index];
  while (plane->width >= 2 * MR_GRID_WIDTH / grid) {
    size_t width = mr_ceil_div(plane->width, 2), height = plane->height;
    if (height >= MR_GRID_HEIGHT * 3 / 2 / grid) height = mr_ceil_div(height, 2);
    mr_plane half = {next, (ptrdiff_t)width, width, height};
    mr_halve(*plane, 8, half);
    next += width * height;
    *plane = half;
  }
  return MR_OK;
}

/* Runs each stage on the frame for which it has seen enough by the time of frame `now`. */
static void advance(mr_boundaries *boundaries, long now) {
  mr_history *history = &boundaries->history;
  long cut = now - MR_CUT_DELAY, fade = now - MR_FADE_DELAY, blend = now - BLEND_LAG;
  if (cut >= 0 && cut < history->count) mr_recall(history, cut)->cut = mr_is_cut(history, cut);
  if (fade >= 0 && fade <= history->count) mr_mark_fade(history, fade);
  if (blend >= 0) boundaries->blends[blend % BLENDS] = mr_find_blend(history, blend);
}

mr_status mr_watch_frame(mr_boundaries *boundaries, const AVFrame *frame) {
  mr_plane planes[3];
  for (int i = 0; i < 3; i++) {
    planes[i] = mr_frame_plane(frame, i);
    MR_TRY(shrink(boundaries, i, &planes[i]));
  }
  mr_history *history = &boundaries->history;
  long now = history->count++;
  mr_watched *latest = mr_recall(history, now);
  mr_sign(planes, &latest->signature);
  latest->step = now ? mr_pixel_change(mr_signature_at(history, now - 1), &latest->signature) : 0;
  latest->near = (mr_mixture){0};
  latest->cut = latest->fading = latest->fade = false;
  if (now >= 2L * MR_NEAR)
    mr_recall(history, now - MR_NEAR)->near =
        mr_measure_mixture(mr_signature_at(history, now - 2L * MR_NEAR),
                           mr_signature_at(history, now - MR_NEAR), &latest->signature);
  advance(boundaries, now);
  return MR_OK;
}

void mr_finish_boundaries(mr_boundaries *boundaries) {
  long count = boundaries->history.count;
  for (long now = count; now < count + BLEND_LAG; now++) advance(boundaries, now);
}

/* Of blends that overlap, the likeliest stands, and none does beside a cut or a fade. */
static bool is_best_blend(mr_boundaries *boundaries, long frame) {
  mr_history *history = &boundaries->history;
  mr_blend blend = boundaries->blends[frame % BLENDS];
  if (!blend.radius) return false;
  long reach = 2L * MR_LONGEST_RADIUS, last = mr_earlier(frame + reach, history->count - 1);
  for (long other = mr_later(frame - reach, 0); other <= last; other++) {
    mr_blend rival = boundaries->blends[other % BLENDS];
    long distance = labs(other - frame);
    if (rival.log_odds > blend.log_odds && distance <= blend.radius + rival.radius) return false;
    if (distance <= blend.radius && mr_recall(history, other)->fading) return false;
    if (distance < SHORTEST_SHOT && mr_recall(history, other)->cut) return false;
  }
  return true;
}

static mr_transition transition_at(mr_boundaries *boundaries, long frame) {
  const mr_watched *watched = mr_recall(&boundaries->history, frame);
  if (watched->fading) return watched->fade ? MR_FADE : MR_NO_BOUNDARY;
  if (watched->cut) return MR_CUT;
  return is_best_blend(boundaries, frame) ? MR_BLEND : MR_NO_BOUNDARY;
}

mr_transition mr_boundary_at(mr_boundaries *boundaries, size_t number) {
  long frame = (long)number;
  if (frame - boundaries->latest < SHORTEST_SHOT) return MR_NO_BOUNDARY;
  mr_transition transition = transition_at(boundaries, frame);
  if (transition != MR_NO_BOUNDARY) boundaries->latest = frame;
  return transition;
}
