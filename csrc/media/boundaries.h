/* Finds shot boundaries in a stream of frames. */
#ifndef MR_MEDIA_BOUNDARIES_H
#define MR_MEDIA_BOUNDARIES_H

#include "media/view.h"

/* Whether a frame starts a shot is certain once this many later frames have been watched. */
enum { MR_BOUNDARY_DELAY = 100 };

typedef enum { MR_NO_BOUNDARY, MR_CUT, MR_FADE, MR_BLEND } mr_transition;

typedef struct mr_boundaries mr_boundaries;
mr_status mr_new_boundaries(mr_boundaries **out);
void mr_free_boundaries(mr_boundaries *boundaries);

/* Takes the next frame, of 8-bit planar YUV. */
mr_status mr_watch_frame(mr_boundaries *boundaries, const AVFrame *frame);

/* After the last frame: makes every answer certain. */
void mr_finish_boundaries(mr_boundaries *boundaries);

/* How a shot starts at this frame, if one does. Ask of each frame in turn, as it becomes certain.
 */
mr_transition mr_boundary_at(mr_boundaries *boundaries, size_t number);

#endif
