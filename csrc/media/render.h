/* Turns decoded frames into small ones that are cheap to keep, and into upright RGB images. */
#ifndef MR_MEDIA_RENDER_H
#define MR_MEDIA_RENDER_H

#include "media/view.h"

typedef struct {
  int width, height, format, range, matrix;
} mr_frame_shape;

/* A libswscale context, rebuilt whenever either side changes. */
typedef struct {
  struct SwsContext *context;
  mr_frame_shape from, to;
} mr_scaler;

enum { MR_REDUCTION_STEPS = 12 };

/* Zeroed to begin with. `path` names the file in messages. */
typedef struct {
  const char *path;
  mr_scaler to_rgb, to_planar;
  AVBufferPool *pools[MR_REDUCTION_STEPS];
  size_t pool_sizes[MR_REDUCTION_STEPS];
} mr_renderer;

void mr_close_renderer(mr_renderer *renderer);
#define MR_SCOPED_RENDERER __attribute__((cleanup(mr_close_renderer))) mr_renderer

/* Replaces the view's frame with one of 8-bit planar YUV, and less than twice as large as a
 * picture with a long side of `size` needs. */
mr_status mr_reduce(mr_renderer *renderer, mr_view *view, size_t size);

/* A new image with a long side of at most `size`. What is transparent becomes white. */
mr_status mr_render(mr_renderer *renderer, const mr_view *view, size_t size, mr_image *out);

#endif
