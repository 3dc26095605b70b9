#include "media/view.h"

#include "base/memory.h"

enum { DISPLAY_MATRIX_BYTES = 9 * sizeof(int32_t), HD_WIDTH = 1280, SD_HEIGHT = 576 };

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y); we take the nearest right angle.
 */
static mr_orientation orientation_of(const uint8_t *display_matrix) {
  int32_t m[9];
  memcpy(m, display_matrix, sizeof m);
  bool transpose = llabs(m[1]) + llabs(m[3]) > llabs(m[0]) + llabs(m[4]);
  return (mr_orientation){transpose, m[transpose ? 3 : 0] < 0, m[transpose ? 1 : 4] < 0};
}

static mr_orientation stream_orientation(const AVStream *stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
  const AVPacketSideData *side =
      av_packet_side_data_get(stream->codecpar->coded_side_data,
                              stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  const uint8_t *matrix = side ? side->data : NULL;
  size_t size = side ? side->size : 0;
#else
  size_t size = 0;
  const uint8_t *matrix = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
#endif
  return matrix && size >= DISPLAY_MATRIX_BYTES ? orientation_of(matrix) : mr_exif_orientation(1);
}

static mr_orientation frame_orientation(const mr_input *input, const AVFrame *frame) {
  const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (side && side->size >= DISPLAY_MATRIX_BYTES) return orientation_of(side->data);
  const AVDictionaryEntry *exif = av_dict_get(frame->metadata, "Orientation", NULL, 0);
  return exif ? mr_exif_orientation(strtol(exif->value, NULL, 10))
              : stream_orientation(input->video);
}

static mr_extent with_square_pixels(int width, int height, AVRational pixel_aspect) {
  double aspect = pixel_aspect.den > 0 ? av_q2d(pixel_aspect) : 1;
  if (aspect < 0.1 || aspect > 10) aspect = 1;
  return (mr_extent){mr_max(1, (size_t)lround(width * aspect)), (size_t)height};
}

mr_extent mr_stream_extent(const mr_input *input) {
  const AVCodecParameters *coded = input->video->codecpar;
  AVRational aspect = av_guess_sample_aspect_ratio(input->format, input->video, NULL);
  return mr_oriented_extent(with_square_pixels(coded->width, coded->height, aspect),
                            stream_orientation(input->video));
}

static bool is_interlaced(const AVFrame *frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  return frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
  return frame->interlaced_frame;
#endif
}

static void keep_one_field(AVFrame *frame, const AVPixFmtDescriptor *layout) {
  if (frame->height < 4 || layout->flags & AV_PIX_FMT_FLAG_BAYER) return;
  for (int i = 0; i < av_pix_fmt_count_planes(frame->format); i++) frame->linesize[i] *= 2;
  frame->height /= 2;
}

/* Untagged frames get what players assume: limited range, and BT.709 from HD up. */
static void settle_colours(AVFrame *frame, const AVPixFmtDescriptor *layout, bool still) {
  bool grey = layout->nb_components < 3 && !(layout->flags & AV_PIX_FMT_FLAG_PAL);
  if (frame->color_range == AVCOL_RANGE_UNSPECIFIED)
    frame->color_range =
        grey || strncmp(layout->name, "yuvj", 4) == 0 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  bool high_definition = !still && (frame->width >= HD_WIDTH || frame->height > SD_HEIGHT);
  if (frame->colorspace == AVCOL_SPC_UNSPECIFIED)
    frame->colorspace = high_definition ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
}

mr_status mr_make_view(const mr_input *input, const AVFrame *frame, mr_view *view) {
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
  if (!layout || frame->width < 1 || frame->height < 1)
    return mr_fail(MR_EDATA, "%s: the decoder gave an empty picture", input->source.path);
  view->frame = av_frame_clone(frame);
  if (!view->frame) return mr_out_of_memory();
  AVRational aspect = av_guess_sample_aspect_ratio(input->format, input->video, view->frame);
  view->shown = with_square_pixels(frame->width, frame->height, aspect);
  view->orientation = frame_orientation(input, frame);
  bool still = input->kind == MR_KIND_IMAGE;
  settle_colours(view->frame, layout, still);
  /* For a still, the flag means progressive loading. */
  if (is_interlaced(frame) && !still) keep_one_field(view->frame, layout);
  return MR_OK;
}

mr_status mr_share_view(const mr_view *view, mr_view *copy) {
  *copy = *view;
  copy->frame = av_frame_clone(view->frame);
  return copy->frame ? MR_OK : mr_out_of_memory();
}

void mr_free_view(mr_view *view) { av_frame_free(&view->frame); }

int mr_planar_depth(const AVFrame *frame) {
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
  uint64_t foreign_order = AV_HAVE_BIGENDIAN ? 0 : AV_PIX_FMT_FLAG_BE;
  bool planar = layout->nb_components == 3 && av_pix_fmt_count_planes(frame->format) == 3 &&
                !(layout->flags & (AV_PIX_FMT_FLAG_RGB | foreign_order)) && !layout->comp[0].shift;
  return planar ? layout->comp[0].depth : 0;
}

mr_plane mr_frame_plane(const AVFrame *frame, int index) {
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
  return (mr_plane){frame->data[index], frame->linesize[index],
                    mr_ceil_div((size_t)frame->width, index ? 1U << layout->log2_chroma_w : 1),
                    mr_ceil_div((size_t)frame->height, index ? 1U << layout->log2_chroma_h : 1)};
}
