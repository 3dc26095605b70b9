/* One pass over a file: its shots, their frames and their thumbnails. */
#ifndef MR_MEDIA_SCAN_H
#define MR_MEDIA_SCAN_H

#include "media/picker.h"
#include "media/probe.h"

typedef struct {
  size_t size;       /* of frames; 0 for none */
  size_t thumbnail;  /* 0 for none */
  size_t large_size; /* of a second JPEG of the key frame; 0 for none */
  size_t extra_frames;
  bool whole;
} mr_scan_options;

typedef struct {
  size_t first, last;
} mr_frame_range;

typedef struct {
  const char *path;
  const mr_frame_range *shots; /* ascending and apart; NULL to detect them */
  size_t shot_count;
} mr_scan_job;

typedef enum { MR_EVENT_SHOT, MR_EVENT_END, MR_EVENT_ERROR } mr_event_type;

typedef struct mr_event {
  mr_event_type type;
  size_t job;
  /* A shot. The first image is its key frame. */
  mr_frame_range range;
  double start, stop, key_time, times[1 + MR_MAX_EXTRA_FRAMES];
  mr_image images[1 + MR_MAX_EXTRA_FRAMES];
  size_t image_count;
  mr_bytes thumbnail, large;
  /* The end. */
  mr_media_info info;
  size_t frames;
  char message[MR_MESSAGE_SIZE]; /* a warning, if not empty, or the error */
  struct mr_event *next;
} mr_event;

/* Frees what the event holds, and zeroes it. */
void mr_clear_event(mr_event *event);
#define MR_SCOPED_EVENT __attribute__((cleanup(mr_clear_event))) mr_event

typedef struct {
  /* May take what the event holds, leaving it zeroed. */
  mr_status (*emit)(void *context, mr_event *shot);
  void *context;
} mr_shot_sink;

/* Emits the shots of an open input and fills in `end`. `threads` is for the video decoder. */
mr_status mr_scan(mr_input *input, mr_scan_job job, mr_scan_options options, size_t threads,
                  mr_shot_sink sink, mr_event *end);

#endif
