#include "media/render.h"

#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>

#include "base/memory.h"
#include "media/tonemap.h"

void mr_close_renderer(mr_renderer *renderer) {
  sws_freeContext(renderer->to_rgb.context);
  sws_freeContext(renderer->to_planar.context);
  for (size_t i = 0; i < MR_REDUCTION_STEPS; i++) av_buffer_pool_uninit(&renderer->pools[i]);
}

static mr_frame_shape shape_of(const AVFrame *frame) {
  return (mr_frame_shape){frame->width, frame->height, frame->format, frame->color_range,
                          frame->colorspace};
}

static void rebuild(mr_scaler *scaler, mr_frame_shape from, mr_frame_shape to) {
  int flags = SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | SWS_ACCURATE_RND;
  sws_freeContext(scaler->context);
  *scaler = (mr_scaler){sws_getContext(from.width, from.height, from.format, to.width, to.height,
                                       to.format, flags, NULL, NULL, NULL),
                        from, to};
  if (scaler->context)
    sws_setColorspaceDetails(scaler->context, sws_getCoefficients(from.matrix),
                             from.range == AVCOL_RANGE_JPEG, sws_getCoefficients(to.matrix),
                             to.range == AVCOL_RANGE_JPEG, 0, 1 << 16, 1 << 16);
}

static mr_status convert(mr_scaler *scaler, const char *path, const AVFrame *from, AVFrame *to) {
  mr_frame_shape source = shape_of(from), target = shape_of(to);
  if (!scaler->context || memcmp(&source, &scaler->from, sizeof source) != 0 ||
      memcmp(&target, &scaler->to, sizeof target) != 0)
    rebuild(scaler, source, target);
  if (scaler->context &&
      sws_scale(scaler->context, (const uint8_t *const *)from->data, from->linesize, 0,
                from->height, to->data, to->linesize) == to->height)
    return MR_OK;
  return mr_fail(MR_EDATA, "%s: cannot convert its %dx%d %s pictures", path, from->width,
                 from->height, av_get_pix_fmt_name(from->format));
}

static void free_frame(AVFrame **frame) { av_frame_free(frame); }
#define SCOPED_FRAME __attribute__((cleanup(free_frame))) AVFrame

/* A frame with the colours of `like`. Pooled memory spares the page faults of a fresh block. */
static AVFrame *new_frame(mr_renderer *renderer, size_t pool, const AVFrame *like,
                          enum AVPixelFormat format, mr_extent extent) {
  int width = (int)extent.width, height = (int)extent.height;
  int bytes = av_image_get_buffer_size(format, width, height, MR_ALIGNMENT);
  if (bytes < 0) return NULL;
  size_t size = (size_t)bytes + MR_ALIGNMENT;
  if (renderer->pool_sizes[pool] != size) {
    av_buffer_pool_uninit(&renderer->pools[pool]);
    renderer->pools[pool] = av_buffer_pool_init(size, av_buffer_allocz);
    renderer->pool_sizes[pool] = size;
  }
  AVFrame *frame = renderer->pools[pool] ? av_frame_alloc() : NULL;
  if (frame) frame->buf[0] = av_buffer_pool_get(renderer->pools[pool]);
  if (!frame || !frame->buf[0]) {
    av_frame_free(&frame);
    return NULL;
  }
  av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, format, width, height,
                       MR_ALIGNMENT);
  frame->format = format;
  frame->width = width;
  frame->height = height;
  frame->color_range = like->color_range;
  frame->colorspace = like->colorspace;
  frame->color_trc = like->color_trc;
  frame->color_primaries = like->color_primaries;
  return frame;
}

/* The 8-bit format with the same chroma layout. */
static enum AVPixelFormat eight_bit_format(const AVFrame *frame) {
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
  if (layout->comp[0].depth == 8) return frame->format;
  if (layout->log2_chroma_w) return layout->log2_chroma_h ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUV422P;
  return layout->log2_chroma_h ? AV_PIX_FMT_YUV440P : AV_PIX_FMT_YUV444P;
}

static void replace_frame(mr_view *view, AVFrame *frame) {
  av_frame_free(&view->frame);
  view->frame = frame;
}

enum { RGB_POOL, PLANAR_POOL, FIRST_HALVING_POOL };

static mr_status halve_to_cover(mr_renderer *renderer, mr_view *view, mr_extent wanted) {
  for (size_t pool = FIRST_HALVING_POOL; pool < MR_REDUCTION_STEPS; pool++) {
    const AVFrame *large = view->frame;
    int depth = mr_planar_depth(large);
    mr_extent extent = {(size_t)large->width, (size_t)large->height};
    if (extent.width / 2 < wanted.width) break;
    extent.width = mr_ceil_div(extent.width, 2);
    if (extent.height / 2 >= wanted.height) extent.height = mr_ceil_div(extent.height, 2);
    AVFrame *small = new_frame(renderer, pool, large, eight_bit_format(large), extent);
    if (!small) return mr_out_of_memory();
    for (int i = 0; i < 3; i++) mr_halve(mr_frame_plane(large, i), depth, mr_frame_plane(small, i));
    replace_frame(view, small);
  }
  return MR_OK;
}

static mr_status make_planar(mr_renderer *renderer, mr_view *view) {
  mr_extent extent = {(size_t)view->frame->width, (size_t)view->frame->height};
  AVFrame *planar = new_frame(renderer, PLANAR_POOL, view->frame, AV_PIX_FMT_YUV444P, extent);
  if (!planar) return mr_out_of_memory();
  uint64_t flags = av_pix_fmt_desc_get(view->frame->format)->flags;
  if (flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) {
    planar->color_range = AVCOL_RANGE_MPEG;
    planar->colorspace = view->frame->colorspace = AVCOL_SPC_BT470BG;
  }
  mr_status status = convert(&renderer->to_planar, renderer->path, view->frame, planar);
  replace_frame(view, planar);
  return status;
}

mr_status mr_reduce(mr_renderer *renderer, mr_view *view, size_t size) {
  if (mr_planar_depth(view->frame) < 8) MR_TRY(make_planar(renderer, view));
  MR_TRY(halve_to_cover(renderer, view, mr_fit(view->shown, size)));
  return mr_planar_depth(view->frame) == 8 ? MR_OK : make_planar(renderer, view);
}

static void copy_over_white(const uint8_t *rgba, size_t width, uint8_t *rgb) {
  for (size_t x = 0; x < width; x++) {
    unsigned alpha = rgba[x * 4 + 3];
    for (size_t c = 0; c < 3; c++)
      rgb[x * 3 + c] = (rgba[x * 4 + c] * alpha + 255 * (255 - alpha) + 127) / 255;
  }
}

mr_status mr_render(mr_renderer *renderer, const mr_view *view, size_t size, mr_image *out) {
  const AVFrame *frame = view->frame;
  mr_extent extent = mr_fit(view->shown, size);
  bool alpha = av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA;
  SCOPED_FRAME *rgb =
      new_frame(renderer, RGB_POOL, frame, alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24, extent);
  if (!rgb) return mr_out_of_memory();
  rgb->color_range = AVCOL_RANGE_JPEG;
  MR_TRY(convert(&renderer->to_rgb, renderer->path, frame, rgb));
  MR_SCOPED_IMAGE image = {0};
  MR_TRY(mr_new_image(extent, &image));
  for (size_t y = 0; y < extent.height; y++) {
    const uint8_t *from = rgb->data[0] + y * (size_t)rgb->linesize[0];
    uint8_t *to = image.rgb + y * extent.width * 3;
    if (alpha)
      copy_over_white(from, extent.width, to);
    else
      memcpy(to, from, extent.width * 3);
  }
  mr_tone_map(image, frame->color_trc, frame->color_primaries);
  MR_TRY(mr_orient(&image, view->orientation));
  *out = mr_take_image(&image);
  return MR_OK;
}
