#include "media/grab.h"

#include "media/decoder.h"
#include "media/jpeg.h"
#include "media/render.h"

/* A frame's time that was rounded down to a millisecond still finds that frame. */
static const double ROUNDING = 1e-3;

/* Frames this close to the wanted one are all decoded, in case the rate varies. */
static const double APPROACH = 0.5;

/* Decodes up to the last frame that starts by `seconds`. Without `accept_later`, the view stays
 * empty if even the first frame is later. */
static mr_status decode_until(mr_decoder *decoder, double seconds, bool accept_later,
                              mr_view *view) {
  for (bool found;;) {
    MR_TRY(mr_decode(decoder, &found));
    if (!found || (decoder->start > seconds && (view->frame || !accept_later))) return MR_OK;
    mr_free_view(view);
    MR_TRY(mr_make_view(decoder->input, decoder->frame, view));
    if (decoder->input->kind == MR_KIND_IMAGE) return MR_OK;
  }
}

static mr_status read_from_start(mr_input *input, double seconds, mr_view *view, double *end) {
  MR_SCOPED_DECODER decoder = {0};
  MR_TRY(mr_open_decoder(input, input->video, 1, &decoder));
  MR_TRY(decode_until(&decoder, seconds, true, view));
  *end = decoder.stop;
  return view->frame ? MR_OK : mr_nothing_decoded(&decoder);
}

/* A file without an index may land after the key frame; then we seek further back. */
static mr_status read_by_seeking(mr_input *input, double seconds, mr_view *view) {
  MR_SCOPED_DECODER decoder = {0};
  MR_TRY(mr_open_decoder(input, input->video, 1, &decoder));
  bool steady = av_cmp_q(input->video->avg_frame_rate, input->video->r_frame_rate) == 0;
  if (steady && seconds < mr_declared_duration(input)) decoder.skip_before = seconds - APPROACH;
  for (size_t back = 0; !view->frame && (double)back < seconds; back = 4 * back + 1) {
    if (!mr_seek(&decoder, seconds - (double)back)) break;
    MR_TRY(decode_until(&decoder, seconds, false, view));
  }
  return MR_OK;
}

static mr_status find_frame(mr_input *input, mr_moment moment, mr_view *view) {
  double duration = mr_declared_duration(input);
  if (input->kind == MR_KIND_IMAGE || moment.value == 0)
    return read_from_start(input, ROUNDING, view, &duration);
  if (duration == 0 && !moment.in_seconds) {
    MR_TRY(read_from_start(input, INFINITY, view, &duration));
    mr_free_view(view);
    MR_TRY(mr_reopen_input(input));
  }
  double seconds = (moment.in_seconds ? moment.value : moment.value * duration) + ROUNDING;
  MR_TRY(read_by_seeking(input, seconds, view));
  if (view->frame) return MR_OK;
  MR_TRY(mr_reopen_input(input));
  return read_from_start(input, seconds, view, &duration);
}

mr_status mr_grab(mr_input *input, mr_moment moment, size_t size, mr_image *out) {
  const char *path = input->source.path;
  if (input->jpeg.data) return mr_decode_jpeg(input->jpeg, path, size, out);
  if (!input->video) return mr_fail(MR_EDATA, "%s: it holds sound and no pictures", path);
  MR_SCOPED_RENDERER renderer = {.path = path};
  MR_SCOPED_VIEW view = {0};
  MR_TRY(find_frame(input, moment, &view));
  if (input->kind == MR_KIND_VIDEO) MR_TRY(mr_reduce(&renderer, &view, size));
  return mr_render(&renderer, &view, size, out);
}
