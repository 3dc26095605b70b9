/* Text subtitles inside a media file. */
#ifndef MR_MEDIA_SUBTITLES_H
#define MR_MEDIA_SUBTITLES_H

#include "media/input.h"

typedef struct {
  double start, stop; /* equal if the file gives no end */
  char *event;        /* the fields of an ASS event, the form that FFmpeg decodes to */
} mr_cue;

typedef struct {
  mr_cue *items;
  size_t count, capacity;
} mr_cues;

/* Adds to `cues`, which start zeroed and are freed whatever the result. */
mr_status mr_read_subtitles(mr_source source, size_t stream, mr_cues *cues);
void mr_free_cues(mr_cues *cues);

#endif
