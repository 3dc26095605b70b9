/* The loops that run for every frame, and their tables. */
#ifndef MR_AUDIO_LOOPS_H
#define MR_AUDIO_LOOPS_H

#include "audio/spectrum.h"

enum { MR_LANES = 8, MR_WIDEST_FILTER = 40, MR_PADDED_MFCCS = 24 };

typedef struct {
  float hann[MR_FRAME_SAMPLES], hann_power;
  struct {
    int first, vectors;
    float weights[MR_WIDEST_FILTER];
  } filters[MR_MEL_BANDS];
  float dct[MR_MEL_BANDS][MR_PADDED_MFCCS];
} mr_spectrum_tables;

typedef struct mr_spectrum_loops {
  float (*power)(const mr_spectrum_tables *, mr_analyser *, const float *samples);
  void (*measure)(const mr_spectrum_tables *, const float *samples, const float *power,
                  mr_sound_frame *out);
  void (*dct)(const mr_spectrum_tables *, const float *mel, float *out);
} mr_spectrum_loops;

extern const mr_spectrum_loops mr_spectrum_avx2;

#endif
