/* One picture from a file. */
#ifndef MR_MEDIA_GRAB_H
#define MR_MEDIA_GRAB_H

#include "media/input.h"

typedef struct {
  double value;
  bool in_seconds; /* otherwise a fraction of the duration */
} mr_moment;

/* An image, or the frame of a video that is on screen at that moment, found by seeking. The input
 * must be newly opened. The result has a long side of at most `size`. */
mr_status mr_grab(mr_input *input, mr_moment moment, size_t size, mr_image *out);

#endif
