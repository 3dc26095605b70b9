/* Dissolves and wipes: windows whose ends are unrelated and whose middle is a mixture of them.
 * Motion also changes a picture, but does not mix it. The weights are those of two logistic
 * regressions on the videos of bench/joined.lua. */
#include <math.h>

#include "media/history.h"

static const long RADII[] = {1, 2, 4, 7, 11, 17, MR_LONGEST_RADIUS};
/* The frames looked at on each side of a window reach past any flash. */
enum { SHORTEST_CONTEXT = MR_CUT_DELAY, LONGEST_CONTEXT = MR_BLEND_DELAY - MR_LONGEST_RADIUS };

/* The ends of a window that is worth weighing differ by at least this. */
static const mr_change LEAST = {.pixels = 0.04F, .colours = 0.05F, .structure = 0.18F};
static const float MOST_STRUCTURE = 0.45F; /* any more says nothing further */

typedef struct {
  long first, last;
} span;

typedef struct {
  mr_change ends;    /* between the ends of the window */
  mr_change lasting; /* the same, or less if the picture returns soon after */
  mr_mixture middle; /* of the ends */
  mr_mixture near;   /* the mean, over the window's inner half, of each frame's `near` */
  float halves;      /* the lesser change of colours from the middle to an end */
  float outside;     /* the mean change of colours just before the window and just after it */
  float path;        /* the sum of the steps in pixels */
  float dip;         /* how far the middle's sharpness is from that of an even mixture */
} evidence;

/* Small changes are noise, so ratios and logarithms of them have a floor. */
static const float STILL = 0.003F;
static float log_pixels(float change) { return logf(change + 0.01F); }
static float log_colours(float change) { return logf(change + 0.03F); }
static float log_structure(float change) { return logf(change + 0.05F); }

static float dissolve_log_odds(const evidence *seen) {
  return 9.7F - 7.6F * seen->middle.off_mean / seen->ends.pixels -
         3.6F * seen->near.off_mean / (seen->near.change + STILL) - 6.8F * seen->dip +
         3.4F * log_colours(seen->halves) - 1.1F * log_colours(seen->outside) +
         2.3F * log_structure(seen->lasting.structure);
}

static float wipe_log_odds(const evidence *seen) {
  return 4.7F - 3.2F * seen->middle.off_range / seen->ends.pixels -
         2.1F * seen->near.off_range / (seen->near.change + STILL) +
         1.5F * log_pixels(seen->ends.pixels) - 2.0F * log_pixels(seen->path) +
         2.4F * log_colours(seen->halves) - 1.7F * log_colours(seen->outside) +
         2.6F * log_colours(seen->lasting.colours) + 2.7F * log_structure(seen->lasting.structure);
}

/* A side that a cut leaves too short to judge counts as no calmer than the other. */
static float change_outside(mr_history *history, span window, span wide, long context) {
  float before = mr_colour_change(mr_signature_at(history, wide.first),
                                  mr_signature_at(history, window.first));
  float after =
      mr_colour_change(mr_signature_at(history, window.last), mr_signature_at(history, wide.last));
  bool short_before = window.first - wide.first < context / 2;
  bool short_after = wide.last - window.last < context / 2;
  if (short_before != short_after && (short_before ? before < after : after < before))
    return fmaxf(before, after);
  return (before + after) / 2;
}

static mr_mixture mean_near(mr_history *history, long centre, long radius) {
  mr_mixture mean = {0};
  float share = 1.0F / (float)(2 * radius + 1);
  for (long frame = centre - radius; frame <= centre + radius; frame++) {
    mr_mixture near = mr_recall(history, frame)->near;
    mean.change += share * near.change;
    mean.off_mean += share * near.off_mean;
    mean.off_range += share * near.off_range;
  }
  return mean;
}

/* The details of unrelated pictures add in quadrature. */
static float dip_of(const mr_signature *a, const mr_signature *middle, const mr_signature *b) {
  float expected = hypotf(a->sharpness, b->sharpness) / 2;
  return fminf(fabsf(logf((middle->sharpness + 0.2F) / (expected + 0.2F))), 0.7F);
}

static float log_odds_of(const evidence *seen) {
  return fmaxf(dissolve_log_odds(seen), wipe_log_odds(seen));
}

/* Block matching is the costly part, so it waits until the rest shows that it could beat `best`. */
static float weigh(mr_history *history, span window, span shot, float best) {
  long radius = (window.last - window.first) / 2, centre = window.first + radius;
  const mr_signature *a = mr_signature_at(history, window.first);
  const mr_signature *b = mr_signature_at(history, window.last);
  const mr_signature *middle = mr_signature_at(history, centre);
  evidence seen = {.ends = {mr_pixel_change(a, b), 0, MOST_STRUCTURE}};
  if (seen.ends.pixels < LEAST.pixels) return -INFINITY;
  seen.ends.colours = mr_colour_change(a, b);
  if (seen.ends.colours < LEAST.colours) return -INFINITY;
  long context = mr_earlier(mr_later(2 * radius, SHORTEST_CONTEXT), LONGEST_CONTEXT);
  span wide = {mr_later(window.first - context, shot.first),
               mr_earlier(window.last + context, shot.last)};
  seen.lasting = seen.ends;
  seen.middle = mr_measure_mixture(a, middle, b);
  seen.near = mean_near(history, centre, radius / 2);
  seen.halves = fminf(mr_colour_change(a, middle), mr_colour_change(middle, b));
  seen.outside = change_outside(history, window, wide, context);
  seen.dip = dip_of(a, middle, b);
  for (long frame = window.first + 1; frame <= window.last; frame++)
    seen.path += mr_recall(history, frame)->step;
  if (log_odds_of(&seen) <= best) return -INFINITY;
  seen.ends = mr_lesser_change(seen.ends, mr_compare(a, b));
  if (seen.ends.structure < LEAST.structure) return -INFINITY;
  seen.lasting = mr_lesser_change(seen.ends, mr_change_between(history, wide.first, wide.last));
  return log_odds_of(&seen);
}

mr_blend mr_find_blend(mr_history *history, long frame) {
  span shot = {frame, frame};
  while (shot.first > mr_later(frame - MR_BLEND_DELAY, 0) && !mr_recall(history, shot.first)->cut)
    shot.first--;
  while (shot.last < mr_earlier(frame + MR_BLEND_DELAY, history->count - 1) &&
         !mr_recall(history, shot.last + 1)->cut)
    shot.last++;
  mr_blend best = {0};
  for (size_t i = 0; i < sizeof RADII / sizeof *RADII; i++) {
    span window = {frame - RADII[i], frame + RADII[i]};
    if (window.first < shot.first || window.last > shot.last) break;
    float log_odds = weigh(history, window, shot, best.log_odds);
    if (log_odds > best.log_odds) best = (mr_blend){log_odds, RADII[i]};
  }
  return best;
}
