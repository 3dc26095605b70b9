/* A fade is a run of blank frames with a slope of sharpness down to it, up from it, or both. */
#include <math.h>
#include <stdlib.h>

#include "media/history.h"

enum {
  LONGEST_PAUSE = 40, /* more blank frames than this are a shot of their own */
  LONGEST_SLOPE = MR_FADE_DELAY - 1,
  SHORTEST_SLOPE = 2,
  LONGEST_FLASH = 15, /* from picture to picture, slopes included */
};

static const float LEAST_RISE = 1.03F;   /* of sharpness, for each frame of a slope */
static const float CLEAR_PICTURE = 0.8F; /* a scene that stays dimmer than this is merely dark */

static bool is_blank(mr_history *history, long frame) {
  return frame >= 0 && frame < history->count && mr_signature_at(history, frame)->blank;
}

static float sharpness(mr_history *history, long frame) {
  return mr_signature_at(history, frame)->central_sharpness;
}

/* The frame at which the picture stops growing sharper, going one way from a blank frame. A
 * repeated frame does not end the slope. */
static long top_of_slope(mr_history *history, long blank, long way) {
  long top = blank;
  for (long frame = blank + way; labs(frame - top) <= 2 && labs(frame - blank) <= LONGEST_SLOPE;
       frame += way) {
    if (frame < 0 || frame >= history->count) break;
    if (sharpness(history, frame) > LEAST_RISE * sharpness(history, top)) top = frame;
  }
  return top;
}

static bool is_slope(mr_history *history, long blank, long top) {
  return labs(top - blank) >= SHORTEST_SLOPE && sharpness(history, top) > CLEAR_PICTURE &&
         sharpness(history, top > blank ? blank + 1 : blank - 1) < 0.75F * sharpness(history, top);
}

static void mark_fading(mr_history *history, long first, long last) {
  for (long frame = first; frame <= last; frame++) mr_recall(history, frame)->fading = true;
}

/* For one end of a long blank shot. */
static void mark_slope(mr_history *history, long blank, long way) {
  long top = top_of_slope(history, blank, way);
  if (!is_slope(history, blank, top)) return;
  mark_fading(history, mr_earlier(blank, top), mr_later(blank, top));
  mr_recall(history, way > 0 ? blank + 1 : blank)->fade = true;
}

/* Out and in again is one boundary, or none at either end of the video. */
static void mark_pause(mr_history *history, long first, long last) {
  long before = top_of_slope(history, first, -1), after = top_of_slope(history, last, 1);
  bool gradual = is_slope(history, first, before) || is_slope(history, last, after);
  if (!gradual && last - first + 1 >= MR_CUT_DELAY) return;
  bool inner = first > 0 && last < history->count - 1;
  if (inner && fminf(sharpness(history, before), sharpness(history, after)) < CLEAR_PICTURE) return;
  mark_fading(history, before + (before < first), after);
  bool flash = after - before <= LONGEST_FLASH &&
               mr_change_between(history, before, after).structure < MR_UNRELATED;
  mr_recall(history, (first + last + 1) / 2)->fade = inner && !flash;
}

void mr_mark_fade(mr_history *history, long frame) {
  long last = frame - 1, length = 0;
  while (length <= LONGEST_PAUSE + 1 && is_blank(history, last - length)) length++;
  if (length == LONGEST_PAUSE + 1) mark_slope(history, frame - length, -1);
  if (length == 0 || is_blank(history, frame)) return;
  if (length > LONGEST_PAUSE)
    mark_slope(history, last, 1);
  else
    mark_pause(history, frame - length, last);
}
