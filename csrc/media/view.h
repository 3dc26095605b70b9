/* A decoded frame, with everything that decides how it is shown. */
#ifndef MR_MEDIA_VIEW_H
#define MR_MEDIA_VIEW_H

#include <libavutil/pixdesc.h>

#include "media/halve.h"
#include "media/input.h"

typedef struct {
  AVFrame *frame;  /* owned and progressive, with its range and matrix filled in */
  mr_extent shown; /* of the original, with square pixels, before orientation */
  mr_orientation orientation;
} mr_view;

/* The upright size of the input's video stream, with square pixels. */
mr_extent mr_stream_extent(const mr_input *input);

/* Shares the pixels of a frame of the input's video stream; of an interlaced one, one field's. */
mr_status mr_make_view(const mr_input *input, const AVFrame *frame, mr_view *view);

mr_status mr_share_view(const mr_view *view, mr_view *copy);

void mr_free_view(mr_view *view);
#define MR_SCOPED_VIEW __attribute__((cleanup(mr_free_view))) mr_view

/* The bits of a sample, if the frame is three separate planes of Y, U and V; otherwise 0. */
int mr_planar_depth(const AVFrame *frame);

/* Plane 0, 1 or 2 of such a frame. */
mr_plane mr_frame_plane(const AVFrame *frame, int index);

#endif
