/* One pass over a file: its shots, their frames and their thumbnails. */
#ifndef MR_MEDIA_SCAN_H
#define MR_MEDIA_SCAN_H

#include "media/boundaries.h"
#include "media/picker.h"
#include "media/probe.h"

enum { MR_MAX_SIZES = 8 };

typedef struct {
  size_t sizes[MR_MAX_SIZES], size_count; /* each picked frame is given at every size */
  size_t thumbnail;                       /* 0 for none */
  size_t extra_frames;
} mr_scan_options;

/* A frame's number, or a time that stands for the first frame from then on. */
typedef struct {
  double value;
  bool in_seconds;
} mr_position;

typedef struct {
  mr_position start, stop; /* the stop is not part of the shot */
  mr_position key;         /* negative for the middle */
} mr_given_shot;

typedef struct {
  const char *path;
  const mr_given_shot *shots; /* ascending and apart; NULL to detect them */
  size_t shot_count;
  bool whole; /* without `shots`, makes the file one shot */
} mr_scan_job;

typedef enum { MR_EVENT_SHOT, MR_EVENT_END, MR_EVENT_ERROR } mr_event_type;

typedef struct mr_event {
  mr_event_type type;
  size_t job;
  /* A shot. At each size, the first image is its key frame. */
  size_t first_frame, last_frame, key_frame;
  mr_transition transition;
  double start, stop, key_time, times[1 + MR_MAX_EXTRA_FRAMES];
  mr_image images[MR_MAX_SIZES][1 + MR_MAX_EXTRA_FRAMES];
  size_t image_count;
  mr_bytes thumbnail;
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
