/* A cut is a step that stands out from those around it, after which the picture does not return. */
#include <math.h>

#include "media/history.h"

enum { NEIGHBOURS = 4, LONGEST_FLASH = MR_CUT_DELAY - 1 };

static const float LEAST_PIXELS = 0.03F;
/* A jolt of the camera or a new caption stays below this in structure + colours / 10. */
static const float LEAST_NOVELTY = 0.26F, WHOLLY_NEW = 0.32F;
/* How far a step must exceed the usual one. */
static const float STRUCTURE_MARGIN = 0.12F, SOME_COLOURS = 0.08F, MANY_COLOURS = 0.15F;
static const float NEW_CARD = 0.5F; /* in colours, between plain pictures */

static mr_change greater(mr_change a, mr_change b) {
  return (mr_change){fmaxf(a.pixels, b.pixels), fmaxf(a.colours, b.colours),
                     fmaxf(a.structure, b.structure)};
}

/* The second largest of the steps nearby: the largest may be another cut. */
static mr_change usual_step(mr_history *history, long frame) {
  mr_change largest = {0}, second = {0};
  long last = mr_earlier(frame + NEIGHBOURS, history->count - 1);
  for (long other = mr_later(frame - NEIGHBOURS, 1); other <= last; other++) {
    if (other == frame) continue;
    mr_change step = mr_change_between(history, other - 1, other);
    second = greater(second, mr_lesser_change(largest, step));
    largest = greater(largest, step);
  }
  return second;
}

/* The least change from any frame before this one to any from it on, a flash apart at most. */
static mr_change lasting_change(mr_history *history, long frame) {
  mr_change least = {INFINITY, INFINITY, INFINITY};
  for (long a = mr_later(frame - 1 - LONGEST_FLASH, 0); a < frame; a++)
    for (long b = frame; b <= mr_earlier(a + 1 + LONGEST_FLASH, history->count - 1); b++)
      least = mr_lesser_change(least, mr_change_between(history, a, b));
  return least;
}

/* Colours decide where motion hides the change of structure, and between plain cards. */
static bool stands_out(mr_change change, mr_change usual, bool plain) {
  bool new_colours = change.colours > MANY_COLOURS + 2 * usual.colours;
  if (plain) return new_colours && change.colours > NEW_CARD;
  if (change.pixels < LEAST_PIXELS || change.structure < MR_UNRELATED ||
      change.structure + change.colours / 10 < LEAST_NOVELTY)
    return false;
  if (new_colours && change.pixels > 2 * usual.pixels) return true;
  return change.structure > usual.structure + STRUCTURE_MARGIN &&
         (change.colours > usual.colours + SOME_COLOURS || change.structure > WHOLLY_NEW);
}

bool mr_is_cut(mr_history *history, long frame) {
  if (frame == 0) return false;
  bool plain = mr_is_plain(mr_signature_at(history, frame - 1)) &&
               mr_is_plain(mr_signature_at(history, frame));
  if (!plain && mr_recall(history, frame)->step < LEAST_PIXELS) return false;
  mr_change step = mr_change_between(history, frame - 1, frame);
  if (!stands_out(step, (mr_change){0}, plain)) return false; /* spares most block matching */
  mr_change usual = usual_step(history, frame);
  return stands_out(step, usual, plain) && stands_out(lasting_change(history, frame), usual, plain);
}
