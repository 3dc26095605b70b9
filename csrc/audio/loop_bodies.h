/* Compiled once for each instruction set. Sums run in MR_LANES fixed lanes, so every variant
 * rounds alike. */
#ifndef MR_AUDIO_LOOP_BODIES_H
#define MR_AUDIO_LOOP_BODIES_H

#include <math.h>
#include <string.h>

#include "audio/loops.h"

static inline float sum_lanes(const float *v) {
  return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

static inline float power_loop(const mr_spectrum_tables *tables, mr_analyser *analyser,
                               const float *samples) {
  float *windowed = analyser->windowed, energy[MR_LANES] = {0};
  for (int i = 0; i < MR_FRAME_SAMPLES; i += MR_LANES)
#pragma omp simd
    for (int lane = 0; lane < MR_LANES; lane++) {
      float value = samples[i + lane] * tables->hann[i + lane];
      windowed[i + lane] = value;
      energy[lane] += value * value;
    }
  memset(windowed + MR_FRAME_SAMPLES, 0, (MR_FFT_SIZE - MR_FRAME_SAMPLES) * sizeof(float));
  analyser->transform(analyser->fft, analyser->bins, windowed, sizeof(float));
  const float *bins = analyser->bins;
#pragma omp simd
  for (size_t k = 0; k < MR_PADDED_BINS; k++)
    analyser->power[k] = bins[2 * k] * bins[2 * k] + bins[2 * k + 1] * bins[2 * k + 1];
  return sum_lanes(energy) / tables->hann_power;
}

static inline void measure_shape(const float *power, mr_sound_frame *out) {
  float magnitude[MR_PADDED_BINS], mass[MR_LANES] = {0}, moment[MR_LANES] = {0};
  for (int k = 0; k < MR_PADDED_BINS; k += MR_LANES)
#pragma omp simd
    for (int lane = 0; lane < MR_LANES; lane++) {
      magnitude[k + lane] = sqrtf(power[k + lane]);
      mass[lane] += magnitude[k + lane];
      moment[lane] += magnitude[k + lane] * (float)(k + lane);
    }
  float total = sum_lanes(mass) + 1e-30F, centre = sum_lanes(moment) / total;
  float spread[MR_LANES] = {0};
  for (int k = 0; k < MR_PADDED_BINS; k += MR_LANES)
#pragma omp simd
    for (int lane = 0; lane < MR_LANES; lane++) {
      float offset = (float)(k + lane) - centre;
      spread[lane] += magnitude[k + lane] * offset * offset;
    }
  out->brightness = centre * MR_BIN_HERTZ;
  out->bandwidth = sqrtf(sum_lanes(spread) / total) * MR_BIN_HERTZ;
}

static inline void measure_loop(const mr_spectrum_tables *tables, const float *samples,
                                const float *power, mr_sound_frame *out) {
  const float zero = -1e-10F, quietest = 1e-10F, decibels_per_neper = 4.3429448F;
  for (int band = 0; band < MR_MEL_BANDS; band++) {
    const float *from = power + tables->filters[band].first;
    const float *weights = tables->filters[band].weights;
    float sum[MR_LANES] = {0};
    for (int k = 0; k < tables->filters[band].vectors * MR_LANES; k += MR_LANES)
#pragma omp simd
      for (int lane = 0; lane < MR_LANES; lane++) sum[lane] += from[k + lane] * weights[k + lane];
    out->mel[band] = sum_lanes(sum);
  }
  for (int band = 0; band < MR_MEL_BANDS; band++)
    out->mel[band] =
        out->mel[band] > quietest ? decibels_per_neper * logf(out->mel[band]) : MR_SILENT_BAND;
  int crossings = 0;
#pragma omp simd reduction(+ : crossings)
  for (int i = 1; i < MR_FRAME_SAMPLES; i++)
    crossings += (samples[i] < zero) != (samples[i - 1] < zero);
  out->crossings = (float)crossings / MR_FRAME_SAMPLES;
  measure_shape(power, out);
}

static inline void dct_loop(const mr_spectrum_tables *tables, const float *mel, float *out) {
  float sums[MR_PADDED_MFCCS] = {0};
  for (int band = 0; band < MR_MEL_BANDS; band++)
#pragma omp simd
    for (int k = 0; k < MR_PADDED_MFCCS; k++) sums[k] += mel[band] * tables->dct[band][k];
  memcpy(out, sums, MR_MFCCS * sizeof *out);
}

#define MR_SPECTRUM_LOOPS                                                                          \
  { power_loop, measure_loop, dct_loop }

#endif
