/* What a file holds, from its headers. */
#ifndef MR_MEDIA_PROBE_H
#define MR_MEDIA_PROBE_H

#include "media/input.h"

typedef struct {
  size_t stream;
  char language[16];
  const char *codec;
} mr_subtitle_track;

typedef struct {
  mr_media_kind kind;
  double duration;
  mr_extent extent; /* upright, with square pixels */
  bool has_audio;
  mr_subtitle_track *tracks; /* those that hold text; release with free() */
  size_t track_count;
} mr_media_info;

mr_status mr_describe_input(const mr_input *input, mr_media_info *info);

bool mr_is_text_track(const AVStream *stream);

#endif
