/* Perceptual linear prediction (Hermansky, 1990). */
#ifndef MR_AUDIO_PLP_H
#define MR_AUDIO_PLP_H

#include "audio/spectrum.h"

enum {
  MR_PLP_ORDER = 12,
  MR_PLP_DIMS = 2 * (MR_PLP_ORDER + 1),
  MR_PLP_PEAK_REACH = MR_FRAME_RATE,
};

/* A row for each frame: 12 cepstral coefficients, the energy, and the slopes of those 13. So that
 * volume does not matter, energy is in dB below the loudest frame within MR_PLP_PEAK_REACH. */
mr_status mr_plp(const float *samples, size_t count, mr_matrix out);

#endif
