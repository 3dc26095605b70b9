#include "media/scan.h"

#include "base/memory.h"
#include "media/grab.h"
#include "media/jpeg.h"
#include "media/render.h"
#include "media/waveform.h"

enum {
  JPEG_QUALITY = 80,
  SMALLEST_KEPT_SIZE = 128, /* shot detection halves further from here, whatever the sizes */
  WAVEFORM_RATE = 16000,
  WAITING_FRAMES = MR_BOUNDARY_DELAY + 1,
};

/* A time that was rounded to a millisecond still stands for its frame. */
static const double ROUNDING = 0.51e-3;

void mr_clear_event(mr_event *event) {
  for (size_t size = 0; size < MR_MAX_SIZES; size++)
    for (size_t i = 0; i <= MR_MAX_EXTRA_FRAMES; i++) free(event->images[size][i].rgb);
  free(event->thumbnail.data);
  free(event->info.tracks);
  *event = (mr_event){0};
}

typedef struct {
  mr_scan_job job;
  mr_scan_options options;
  mr_shot_sink sink;
  mr_decoder decoder;
  size_t kept_size;
  mr_renderer reducer, thumbnailer, renderers[MR_MAX_SIZES];
  mr_picker picker;
  mr_boundaries *boundaries; /* NULL if the shots are known */
  /* A frame waits here, at its number modulo the length, until its shot is certain. */
  mr_candidate waiting[WAITING_FRAMES];
  mr_transition transition; /* into the current shot */
  size_t next_given;
} video_scan;

static void close_scan(video_scan *scan) {
  for (size_t i = 0; i < WAITING_FRAMES; i++) mr_free_view(&scan->waiting[i].view);
  mr_clear_picker(&scan->picker);
  mr_close_renderer(&scan->reducer);
  mr_close_renderer(&scan->thumbnailer);
  for (size_t i = 0; i < MR_MAX_SIZES; i++) mr_close_renderer(&scan->renderers[i]);
  mr_close_decoder(&scan->decoder);
  mr_free_boundaries(scan->boundaries);
}

/* Halving goes on from the kept frame, so one size's pixels do not depend on the other sizes. */
static mr_status render(mr_renderer *renderer, const mr_view *kept, size_t size, mr_image *out) {
  MR_SCOPED_VIEW view = {0};
  MR_TRY(mr_share_view(kept, &view));
  MR_TRY(mr_reduce(renderer, &view, size));
  return mr_render(renderer, &view, size, out);
}

static mr_status end_shot(video_scan *scan, double stop) {
  const mr_sieve *frames = &scan->picker.any;
  if (frames->offered == 0) return MR_OK;
  const mr_candidate *picked[1 + MR_MAX_EXTRA_FRAMES], *first = &frames->kept[0];
  size_t count = mr_pick(&scan->picker, picked);
  const mr_scan_options *options = &scan->options;
  MR_SCOPED_EVENT shot = {.first_frame = first->number,
                          .last_frame = first->number + frames->offered - 1,
                          .key_frame = picked[0]->number,
                          .start = first->time,
                          .stop = stop,
                          .key_time = picked[0]->time,
                          .transition = scan->transition,
                          .image_count = count};
  for (size_t i = 0; i < count; i++) {
    shot.times[i] = picked[i]->time;
    for (size_t size = 0; size < options->size_count; size++)
      MR_TRY(render(&scan->renderers[size], &picked[i]->view, options->sizes[size],
                    &shot.images[size][i]));
  }
  if (options->thumbnail) {
    MR_SCOPED_IMAGE image = {0};
    MR_TRY(render(&scan->thumbnailer, &picked[0]->view, options->thumbnail, &image));
    MR_TRY(mr_encode_jpeg(image, options->thumbnail, JPEG_QUALITY, &shot.thumbnail));
  }
  mr_clear_picker(&scan->picker);
  return scan->sink.emit(scan->sink.context, &shot);
}

static mr_candidate latest_frame(const mr_decoder *decoder) {
  return (mr_candidate){.number = decoder->frames - 1,
                        .time = decoder->start,
                        .intra = decoder->frame->pict_type == AV_PICTURE_TYPE_I};
}

static mr_status keep_pixels(video_scan *scan, mr_view *view) {
  MR_TRY(mr_make_view(scan->decoder.input, scan->decoder.frame, view));
  return mr_reduce(&scan->reducer, view, scan->kept_size);
}

static bool has_reached(const mr_candidate *frame, mr_position position) {
  return (position.in_seconds ? frame->time + ROUNDING : (double)frame->number) >= position.value;
}

/* NULL if no more shots were given. */
static const mr_given_shot *given_shot(const video_scan *scan) {
  return scan->next_given < scan->job.shot_count ? &scan->job.shots[scan->next_given] : NULL;
}

static mr_status end_given_shot(video_scan *scan, double stop) {
  bool lacks_key = given_shot(scan)->key.value >= 0 && !scan->picker.key.view.frame;
  scan->next_given++;
  if (scan->picker.any.offered && !lacks_key) return end_shot(scan, stop);
  return mr_fail(MR_EDATA, "%s: shot %zu %s; check that the list of shots is for this video",
                 scan->job.path, scan->next_given,
                 scan->picker.any.offered ? "ends before its key frame" : "holds no frame");
}

/* For a whole file, or given shots. */
static mr_status take_known_frame(video_scan *scan) {
  mr_candidate *frame = &scan->waiting[0];
  mr_free_view(&frame->view);
  *frame = latest_frame(&scan->decoder);
  while (given_shot(scan) && has_reached(frame, given_shot(scan)->stop))
    MR_TRY(end_given_shot(scan, frame->time));
  const mr_given_shot *shot = given_shot(scan);
  if (scan->job.shots && !(shot && has_reached(frame, shot->start))) return MR_OK;
  bool is_key =
      shot && shot->key.value >= 0 && !scan->picker.key.view.frame && has_reached(frame, shot->key);
  if (is_key || mr_picker_wants(&scan->picker, frame->intra))
    MR_TRY(keep_pixels(scan, &frame->view));
  if (is_key) MR_TRY(mr_picker_set_key(&scan->picker, frame));
  return mr_picker_offer(&scan->picker, frame);
}

static mr_status settle_frame(video_scan *scan, size_t number) {
  mr_candidate *frame = &scan->waiting[number % WAITING_FRAMES];
  mr_transition transition = mr_boundary_at(scan->boundaries, number);
  if (transition != MR_NO_BOUNDARY) {
    MR_TRY(end_shot(scan, frame->time));
    scan->transition = transition;
  }
  MR_TRY(mr_picker_offer(&scan->picker, frame));
  mr_free_view(&frame->view);
  return MR_OK;
}

static mr_status take_unknown_frame(video_scan *scan) {
  size_t number = scan->decoder.frames - 1;
  mr_candidate *frame = &scan->waiting[number % WAITING_FRAMES];
  *frame = latest_frame(&scan->decoder);
  MR_TRY(keep_pixels(scan, &frame->view));
  MR_TRY(mr_watch_frame(scan->boundaries, frame->view.frame));
  return number < MR_BOUNDARY_DELAY ? MR_OK : settle_frame(scan, number - MR_BOUNDARY_DELAY);
}

static mr_status finish_video(video_scan *scan) {
  size_t frames = scan->decoder.frames;
  if (frames == 0) return mr_nothing_decoded(&scan->decoder);
  while (given_shot(scan)) MR_TRY(end_given_shot(scan, scan->decoder.stop));
  if (scan->boundaries) {
    mr_finish_boundaries(scan->boundaries);
    for (size_t number = frames - mr_min(frames, MR_BOUNDARY_DELAY); number < frames; number++)
      MR_TRY(settle_frame(scan, number));
  }
  return end_shot(scan, scan->decoder.stop);
}

static mr_status scan_video(video_scan *scan, mr_event *end) {
  scan->reducer.path = scan->thumbnailer.path = scan->job.path;
  scan->kept_size = mr_max(scan->options.thumbnail, SMALLEST_KEPT_SIZE);
  for (size_t i = 0; i < scan->options.size_count; i++) {
    scan->renderers[i].path = scan->job.path;
    scan->kept_size = mr_max(scan->kept_size, scan->options.sizes[i]);
  }
  if (!scan->job.shots && !scan->job.whole) MR_TRY(mr_new_boundaries(&scan->boundaries));
  for (bool found;;) {
    MR_TRY(mr_decode(&scan->decoder, &found));
    if (!found) break;
    MR_TRY(scan->boundaries ? take_unknown_frame(scan) : take_known_frame(scan));
  }
  MR_TRY(finish_video(scan));
  end->frames = scan->decoder.frames;
  end->info.duration = scan->decoder.stop;
  mr_describe_damage(&scan->decoder, end->message);
  return MR_OK;
}

static mr_status add_thumbnail(mr_image image, size_t size, mr_event *shot) {
  return size ? mr_encode_jpeg(image, size, JPEG_QUALITY, &shot->thumbnail) : MR_OK;
}

/* An image is decoded even if nothing is wanted of it, so that damage is reported. */
static mr_status scan_image(mr_input *input, mr_scan_options options, mr_event *shot) {
  shot->image_count = 1;
  for (size_t size = 0; size < options.size_count; size++) {
    if (size && !input->jpeg.data) MR_TRY(mr_reopen_input(input));
    MR_TRY(mr_grab(input, (mr_moment){0}, options.sizes[size], &shot->images[size][0]));
  }
  for (size_t size = 0; size < options.size_count; size++)
    if (options.sizes[size] >= options.thumbnail)
      return add_thumbnail(shot->images[size][0], options.thumbnail, shot);
  if (options.size_count && !input->jpeg.data) MR_TRY(mr_reopen_input(input));
  MR_SCOPED_IMAGE image = {0};
  MR_TRY(mr_grab(input, (mr_moment){0}, mr_max(options.thumbnail, 1), &image));
  return add_thumbnail(image, options.thumbnail, shot);
}

static mr_status scan_sound(mr_input *input, mr_scan_options options, mr_event *shot,
                            mr_event *end) {
  MR_SCOPED_SOUND sound = {0};
  MR_TRY(mr_open_sound(input, WAVEFORM_RATE, &sound));
  MR_SCOPED_IMAGE image = {0};
  size_t samples, width = mr_max(options.thumbnail, 1);
  MR_TRY(mr_draw_waveform(&sound, width, &image, &samples));
  end->info.duration = shot->stop = (double)samples / WAVEFORM_RATE;
  shot->key_time = shot->stop / 2;
  mr_describe_damage(&sound.decoder, end->message);
  return add_thumbnail(image, options.thumbnail, shot);
}

mr_status mr_scan(mr_input *input, mr_scan_job job, mr_scan_options options, size_t threads,
                  mr_shot_sink sink, mr_event *end) {
  MR_TRY(mr_describe_input(input, &end->info));
  if (input->kind == MR_KIND_VIDEO) {
    __attribute__((cleanup(close_scan))) video_scan scan = {
        .job = job, .options = options, .sink = sink, .picker.extras = options.extra_frames};
    MR_TRY(mr_open_decoder(input, input->video, threads, &scan.decoder));
    return scan_video(&scan, end);
  }
  MR_SCOPED_EVENT shot = {0};
  end->frames = input->kind == MR_KIND_IMAGE;
  MR_TRY(input->kind == MR_KIND_IMAGE ? scan_image(input, options, &shot)
                                      : scan_sound(input, options, &shot, end));
  return sink.emit(sink.context, &shot);
}
