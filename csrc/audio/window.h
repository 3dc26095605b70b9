/* The descriptor of 500 ms of sound. It does not depend on the volume, and its parts are scaled so
 * that each counts about alike in a Euclidean distance. doc/audio.md lists them. */
#ifndef MR_AUDIO_WINDOW_H
#define MR_AUDIO_WINDOW_H

#include "audio/spectrum.h"

enum { MR_WINDOW_FRAMES = 50, MR_WINDOW_HOP = 25, MR_WINDOW_DIMS = 109 };

void mr_describe_window(const mr_analyser *analyser, const mr_sound_frame *frames, float *out);

/* How much a frame or a window of this energy counts in a mean. Quiet ones count, but less. */
float mr_loudness_weight(float energy);

#endif
