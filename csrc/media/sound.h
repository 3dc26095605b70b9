/* A file's sound as mono samples. Sample 0 is at the start of playback, and gaps are silence. */
#ifndef MR_MEDIA_SOUND_H
#define MR_MEDIA_SOUND_H

#include "media/decoder.h"

typedef struct {
  mr_decoder decoder;
  struct SwrContext *resampler;
  AVChannelLayout layout; /* with `format` and `source_rate`, what the resampler was built for */
  int format, source_rate, rate;
  double clock; /* seconds of the source that are accounted for */
  float *samples;
  size_t capacity, filled, taken, silence;
  bool ended;
} mr_sound;

/* Close the sound whatever the result, and before its input. */
mr_status mr_open_sound(mr_input *input, int rate, mr_sound *sound);
void mr_close_sound(mr_sound *sound);
#define MR_SCOPED_SOUND __attribute__((cleanup(mr_close_sound))) mr_sound

/* Reads finite samples, nominally from -1 to 1. `count` is below `wanted` only at the end. */
mr_status mr_read_sound(mr_sound *sound, float *out, size_t wanted, size_t *count);

#endif
