/* Chooses the frames of a shot whose length is not known until it ends, in bounded memory. */
#ifndef MR_MEDIA_PICKER_H
#define MR_MEDIA_PICKER_H

#include "media/view.h"

enum { MR_MAX_EXTRA_FRAMES = 10, MR_SIEVE_SIZE = 48 };

typedef struct {
  mr_view view;
  size_t number;
  double time;
  bool intra;
} mr_candidate;

/* Keeps every 2^level-th item offered. When it is full, every other item goes and the level rises,
 * so the kept ones are always evenly spread. */
typedef struct {
  mr_candidate kept[MR_SIEVE_SIZE];
  size_t count, offered;
  unsigned level;
} mr_sieve;

/* Zeroed, but for `extras`, to begin with. */
typedef struct {
  size_t extras;
  mr_sieve any, intra;
  mr_candidate key; /* the caller's choice, if it has a view */
} mr_picker;

/* Whether the next frame would be kept. If not, it may be offered without its view. */
bool mr_picker_wants(const mr_picker *picker, bool intra);

/* Offers the shot's next frame; the picker shares the view if it keeps it. */
mr_status mr_picker_offer(mr_picker *picker, const mr_candidate *frame);

/* Makes this frame of the shot its key frame. */
mr_status mr_picker_set_key(mr_picker *picker, const mr_candidate *frame);

/* The key frame, by default within 1/48 of the shot's length of its middle, then up to `extras`
 * others. Returns how many. They last until the picker is cleared. */
size_t mr_pick(const mr_picker *picker, const mr_candidate *out[1 + MR_MAX_EXTRA_FRAMES]);

void mr_clear_picker(mr_picker *picker);

#endif
