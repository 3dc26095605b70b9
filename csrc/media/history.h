/* What shot detection remembers of the latest frames, and the three kinds of boundary that it
 * marks there. Frame numbers are signed so that windows can be clipped at the start. */
#ifndef MR_MEDIA_HISTORY_H
#define MR_MEDIA_HISTORY_H

#include "media/signature.h"

enum { MR_HISTORY = 128 };

typedef struct {
  mr_signature signature;
  float step;      /* the change in pixels from the frame before */
  mr_mixture near; /* of the frames MR_NEAR before and after */
  bool cut;        /* a new picture starts here, and the old one does not return */
  bool fading;     /* part of a fade, so that nothing but `fade` may start a shot here */
  bool fade;
} mr_watched;

/* The likeliest dissolve or wipe that is centred on a frame. */
typedef struct {
  float log_odds;
  long radius; /* 0 if there is none */
} mr_blend;

typedef struct {
  long count; /* of all the frames so far */
  mr_watched frames[MR_HISTORY];
} mr_history;

static inline mr_watched *mr_recall(mr_history *history, long frame) {
  return &history->frames[frame % MR_HISTORY];
}

static inline const mr_signature *mr_signature_at(mr_history *history, long frame) {
  return &mr_recall(history, frame)->signature;
}

static inline mr_change mr_change_between(mr_history *history, long a, long b) {
  return mr_compare(mr_signature_at(history, a), mr_signature_at(history, b));
}

static inline long mr_earlier(long a, long b) { return a < b ? a : b; }
static inline long mr_later(long a, long b) { return a > b ? a : b; }

/* Structure changes by more than this between unrelated pictures. */
static const float MR_UNRELATED = 0.2F;

/* Each needs this many later frames, unless the video has ended; blends need their cuts too. */
enum {
  MR_NEAR = 2,
  MR_CUT_DELAY = 6,
  MR_FADE_DELAY = 25,
  MR_BLEND_DELAY = 40,
  MR_LONGEST_RADIUS = 24
};

bool mr_is_cut(mr_history *history, long frame);

/* Marks any fade whose blank frames end just before `frame`, which may be one past the last. */
void mr_mark_fade(mr_history *history, long frame);

mr_blend mr_find_blend(mr_history *history, long frame);

#endif
