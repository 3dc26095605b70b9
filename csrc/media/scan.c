#include "media/scan.h"

#include "base/memory.h"
#include "media/boundaries.h"
#include "media/grab.h"
#include "media/jpeg.h"
#include "media/render.h"
#include "media/resize.h"
#include "media/waveform.h"

enum {
  JPEG_QUALITY = 80,
  SMALLEST_KEPT_SIZE = 352, /* so that boundaries do not depend on a small working size */
  WAVEFORM_RATE = 16000,
  WAITING_FRAMES = MR_BOUNDARY_DELAY + 1,
};

void mr_clear_event(mr_event *event) {
  for (size_t i = 0; i < event->image_count; i++) free(event->images[i].rgb);
  free(event->thumbnail.data);
  free(event->large.data);
  free(event->info.tracks);
  *event = (mr_event){0};
}

static mr_status add_jpeg(mr_image image, size_t size, mr_bytes *out) {
  return size ? mr_encode_jpeg(image, size, JPEG_QUALITY, out) : MR_OK;
}

static size_t largest_size(mr_scan_options options) {
  return mr_max(options.size, mr_max(options.thumbnail, options.large_size));
}

typedef struct {
  mr_scan_job job;
  mr_scan_options options;
  mr_shot_sink sink;
  mr_decoder decoder;
  mr_renderer renderer;
  mr_picker picker;
  mr_boundaries *boundaries; /* NULL if the shots are known */
  /* A frame waits here, at its number modulo the length, until its shot is certain. */
  mr_candidate waiting[WAITING_FRAMES];
  size_t next_given;
} video_scan;

static void close_scan(video_scan *scan) {
  for (size_t i = 0; i < WAITING_FRAMES; i++) mr_free_view(&scan->waiting[i].view);
  mr_clear_picker(&scan->picker);
  mr_close_renderer(&scan->renderer);
  mr_close_decoder(&scan->decoder);
  free(scan->boundaries);
}

static mr_status add_frame_jpeg(video_scan *scan, const mr_event *shot, const mr_view *key,
                                size_t size, mr_bytes *out) {
  if (size <= scan->options.size) return add_jpeg(shot->images[0], size, out);
  MR_SCOPED_IMAGE image = {0};
  MR_TRY(mr_render(&scan->renderer, key, size, &image));
  return add_jpeg(image, size, out);
}

static mr_status end_shot(video_scan *scan, double stop) {
  const mr_sieve *frames = &scan->picker.any;
  if (frames->offered == 0) return MR_OK;
  const mr_candidate *picked[1 + MR_MAX_EXTRA_FRAMES], *first = &frames->kept[0];
  size_t count = mr_pick(&scan->picker, picked);
  mr_scan_options options = scan->options;
  MR_SCOPED_EVENT shot = {.range = {first->number, first->number + frames->offered - 1},
                          .start = first->time,
                          .stop = stop,
                          .key_time = picked[0]->time};
  for (size_t i = 0; i < count && options.size; i++) {
    MR_TRY(mr_render(&scan->renderer, &picked[i]->view, options.size, &shot.images[i]));
    shot.times[shot.image_count++] = picked[i]->time;
  }
  MR_TRY(add_frame_jpeg(scan, &shot, &picked[0]->view, options.thumbnail, &shot.thumbnail));
  MR_TRY(add_frame_jpeg(scan, &shot, &picked[0]->view, options.large_size, &shot.large));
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
  return mr_reduce(&scan->renderer, view, mr_max(largest_size(scan->options), SMALLEST_KEPT_SIZE));
}

/* For a whole file, or given shots. */
static mr_status take_known_frame(video_scan *scan) {
  mr_candidate *frame = &scan->waiting[0];
  mr_free_view(&frame->view);
  *frame = latest_frame(&scan->decoder);
  if (scan->job.shots) {
    const mr_frame_range *shots = scan->job.shots;
    if (scan->next_given < scan->job.shot_count && frame->number > shots[scan->next_given].last) {
      MR_TRY(end_shot(scan, frame->time));
      scan->next_given++;
    }
    if (scan->next_given == scan->job.shot_count || frame->number < shots[scan->next_given].first)
      return MR_OK;
  }
  if (mr_picker_wants(&scan->picker, frame->intra)) MR_TRY(keep_pixels(scan, &frame->view));
  return mr_picker_offer(&scan->picker, frame);
}

static mr_status settle_frame(video_scan *scan, size_t number) {
  mr_candidate *frame = &scan->waiting[number % WAITING_FRAMES];
  if (mr_starts_shot(scan->boundaries, number)) MR_TRY(end_shot(scan, frame->time));
  MR_TRY(mr_picker_offer(&scan->picker, frame));
  mr_free_view(&frame->view);
  return MR_OK;
}

static mr_status take_unknown_frame(video_scan *scan) {
  size_t number = scan->decoder.frames - 1;
  mr_candidate *frame = &scan->waiting[number % WAITING_FRAMES];
  *frame = latest_frame(&scan->decoder);
  MR_TRY(keep_pixels(scan, &frame->view));
  MR_TRY(mr_watch_frame(scan->boundaries, frame->view.frame, frame->time));
  return number < MR_BOUNDARY_DELAY ? MR_OK : settle_frame(scan, number - MR_BOUNDARY_DELAY);
}

static mr_status finish_video(video_scan *scan) {
  size_t frames = scan->decoder.frames, given = scan->job.shot_count;
  if (frames == 0) return mr_nothing_decoded(&scan->decoder);
  if (given && scan->job.shots[given - 1].last >= frames)
    return mr_fail(MR_EDATA, "%s: a shot ends at frame %zu, but the video has only %zu frames",
                   scan->job.path, scan->job.shots[given - 1].last, frames);
  if (scan->boundaries) {
    mr_finish_boundaries(scan->boundaries);
    for (size_t number = frames - mr_min(frames, MR_BOUNDARY_DELAY); number < frames; number++)
      MR_TRY(settle_frame(scan, number));
  }
  return end_shot(scan, scan->decoder.stop);
}

static mr_status scan_video(video_scan *scan, mr_event *end) {
  if (!scan->job.shots && !scan->options.whole) MR_TRY(mr_new_boundaries(&scan->boundaries));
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

static mr_status add_jpegs(mr_image image, mr_scan_options options, mr_event *shot) {
  MR_TRY(add_jpeg(image, options.thumbnail, &shot->thumbnail));
  return add_jpeg(image, options.large_size, &shot->large);
}

static mr_status scan_image(mr_input *input, mr_scan_options options, mr_event *shot) {
  MR_SCOPED_IMAGE image = {0};
  MR_TRY(mr_grab(input, (mr_moment){0}, mr_max(largest_size(options), 1), &image));
  if (options.size) {
    MR_TRY(mr_shrink(image, options.size, &shot->images[0]));
    shot->image_count = 1;
  }
  return add_jpegs(image, options, shot);
}

static mr_status scan_sound(mr_input *input, mr_scan_options options, mr_event *shot,
                            mr_event *end) {
  MR_SCOPED_SOUND sound = {0};
  MR_TRY(mr_open_sound(input, WAVEFORM_RATE, &sound));
  MR_SCOPED_IMAGE image = {0};
  size_t samples, width = mr_max(mr_max(options.thumbnail, options.large_size), 1);
  MR_TRY(mr_draw_waveform(&sound, width, &image, &samples));
  end->info.duration = shot->stop = (double)samples / WAVEFORM_RATE;
  shot->key_time = shot->stop / 2;
  mr_describe_damage(&sound.decoder, end->message);
  return add_jpegs(image, options, shot);
}

mr_status mr_scan(mr_input *input, mr_scan_job job, mr_scan_options options, size_t threads,
                  mr_shot_sink sink, mr_event *end) {
  MR_TRY(mr_describe_input(input, &end->info));
  if (input->kind == MR_KIND_VIDEO) {
    __attribute__((cleanup(close_scan))) video_scan scan = {.job = job,
                                                            .options = options,
                                                            .sink = sink,
                                                            .renderer.path = job.path,
                                                            .picker.extras = options.extra_frames};
    MR_TRY(mr_open_decoder(input, input->video, threads, &scan.decoder));
    return scan_video(&scan, end);
  }
  MR_SCOPED_EVENT shot = {0};
  end->frames = input->kind == MR_KIND_IMAGE;
  MR_TRY(input->kind == MR_KIND_IMAGE ? scan_image(input, options, &shot)
                                      : scan_sound(input, options, &shot, end));
  return sink.emit(sink.context, &shot);
}
