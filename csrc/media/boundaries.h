/* Finds shot boundaries in a stream of frames. */
#ifndef MR_MEDIA_BOUNDARIES_H
#define MR_MEDIA_BOUNDARIES_H

#include "media/view.h"

/* Whether a frame starts a shot is certain once this many later frames have been watched. */
enum { MR_BOUNDARY_DELAY = 100 };

/* Release with free(). */
typedef struct mr_boundaries mr_boundaries;
mr_status mr_new_boundaries(mr_boundaries **out);

/* Takes the next frame, of 8-bit planar YUV, which is shown at `time`. */
mr_status mr_watch_frame(mr_boundaries *boundaries, const AVFrame *frame, double time);

/* After the last frame: makes every answer certain. */
void mr_finish_boundaries(mr_boundaries *boundaries);

/* For a frame that has just become certain. */
bool mr_starts_shot(const mr_boundaries *boundaries, size_t frame);

#endif
