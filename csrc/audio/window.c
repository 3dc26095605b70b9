#include "audio/window.h"

#include <math.h>
#include <pthread.h>

enum { FRAMES = MR_WINDOW_FRAMES, GROUPS = 5, GROUP_BANDS = MR_MEL_BANDS / GROUPS, RATES = 6 };

/* Modulation is measured in octaves or so, in steps of 2 Hz. */
static const int RATE_EDGES[RATES + 1] = {1, 2, 3, 5, 9, 15, FRAMES / 2 + 1};

static const float RANGE = 60; /* dB below the loudest band of the window */

/* How far each part varies between everyday sounds. */
static const float CEPSTRUM = 80, VARIATION = 2, MOVEMENT = 0.9F, TIMBRE = 1.4F, MODULATION = 7,
                   SKEW = 1.4F, COHESION = 0.6F;

static float cosines[FRAMES / 2 + 1][FRAMES], sines[FRAMES / 2 + 1][FRAMES];

static void make_tables(void) {
  for (int rate = 0; rate <= FRAMES / 2; rate++)
    for (int t = 0; t < FRAMES; t++) {
      double hann = 0.5 - 0.5 * cos(2 * M_PI * (t + 1) / (FRAMES + 1));
      cosines[rate][t] = (float)(hann * cos(2 * M_PI * rate * t / FRAMES));
      sines[rate][t] = (float)(hann * sin(2 * M_PI * rate * t / FRAMES));
    }
}

float mr_loudness_weight(float energy) { return sqrtf(sqrtf(energy + 1e-20F)); }

static float dot(const float *a, const float *b, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int t = 0; t < count; t++) sum += a[t] * b[t];
  return sum;
}

/* Subtracts the mean, and returns the variance. */
static float centre(float *track, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int t = 0; t < count; t++) sum += track[t];
#pragma omp simd
  for (int t = 0; t < count; t++) track[t] -= sum / (float)count;
  return dot(track, track, count) / (float)count;
}

/* Adding 1 dB^2 keeps a steady track from giving the skewness of its rounding errors. */
static float skewness(float *track, int count) {
  float variance = centre(track, count) + 1, cubes = 0;
  for (int t = 0; t < count; t++) cubes += track[t] * track[t] * track[t];
  return cubes / (float)count / (variance * sqrtf(variance));
}

static void differences(const float *track, int lag, float *out) {
  for (int t = 0; t + lag < FRAMES; t++) out[t] = track[t + lag] - track[t];
}

static float *describe_cepstra(float tracks[MR_MFCCS][FRAMES], const float *weights, float *out) {
  for (int k = 1; k < MR_MFCCS; k++)
    *out++ = dot(tracks[k], weights, FRAMES) * sqrtf((float)k) / CEPSTRUM;
  for (int k = 0; k < MR_MFCCS; k++) *out++ = log1pf(sqrtf(centre(tracks[k], FRAMES))) / VARIATION;
  for (int k = 0; k < MR_MFCCS; k++) {
    float derivative[FRAMES];
    differences(tracks[k], 2, derivative);
    *out++ = log1pf(sqrtf(centre(derivative, FRAMES - 2))) / MOVEMENT;
  }
  return out;
}

static float *describe_timbre(const mr_sound_frame *frames, const float *weights, float *out) {
  float tracks[3][FRAMES];
  for (int t = 0; t < FRAMES; t++) {
    tracks[0][t] = logf(frames[t].crossings + 0.01F);
    tracks[1][t] = logf(frames[t].brightness + 100);
    tracks[2][t] = logf(frames[t].bandwidth + 100);
  }
  for (int k = 0; k < 3; k++) {
    *out++ = dot(tracks[k], weights, FRAMES) / TIMBRE;
    *out++ = 2 * sqrtf(centre(tracks[k], FRAMES)) / TIMBRE;
  }
  return out;
}

/* How the level of each group of bands moves: how fast, how spikily, and how like the next. */
static void describe_envelopes(float levels[GROUPS][FRAMES], float *out) {
  float variances[GROUPS];
  for (int group = 0; group < GROUPS; group++) {
    float *level = levels[group], steps[FRAMES];
    variances[group] = centre(level, FRAMES) + 1;
    for (int range = 0; range < RATES; range++) {
      float power = 0;
      for (int rate = RATE_EDGES[range]; rate < RATE_EDGES[range + 1]; rate++) {
        float real = dot(level, cosines[rate], FRAMES), imaginary = dot(level, sines[rate], FRAMES);
        power += real * real + imaginary * imaginary;
      }
      *out++ = logf(power / (float)(RATE_EDGES[range + 1] - RATE_EDGES[range]) + 10) / MODULATION;
    }
    differences(level, 1, steps);
    *out++ = skewness(level, FRAMES) / SKEW;
    *out++ = skewness(steps, FRAMES - 1) / SKEW;
  }
  for (int group = 1; group < GROUPS; group++)
    *out++ = dot(levels[group], levels[group - 1], FRAMES) / FRAMES /
             sqrtf(variances[group] * variances[group - 1]) / COHESION;
}

void mr_describe_window(const mr_analyser *analyser, const mr_sound_frame *frames, float *out) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_tables);
  float loudest = MR_SILENT_BAND, weights[FRAMES], total = 0;
  for (int t = 0; t < FRAMES; t++) {
#pragma omp simd reduction(max : loudest)
    for (int band = 0; band < MR_MEL_BANDS; band++)
      loudest = frames[t].mel[band] > loudest ? frames[t].mel[band] : loudest;
    weights[t] = mr_loudness_weight(frames[t].energy);
    total += weights[t];
  }
  float cepstra[MR_MFCCS][FRAMES], levels[GROUPS][FRAMES] = {0};
  for (int t = 0; t < FRAMES; t++) {
    float mel[MR_MEL_BANDS], mfccs[MR_MFCCS];
    for (int band = 0; band < MR_MEL_BANDS; band++) {
      float relative = frames[t].mel[band] - loudest;
      mel[band] = relative > -RANGE ? relative : -RANGE;
      levels[band / GROUP_BANDS][t] += mel[band] * (1.0F / (float)GROUP_BANDS);
    }
    mr_mfccs(analyser, mel, mfccs);
    for (int k = 0; k < MR_MFCCS; k++) cepstra[k][t] = mfccs[k];
    weights[t] /= total;
  }
  describe_envelopes(levels,
                     describe_timbre(frames, weights, describe_cepstra(cepstra, weights, out)));
}
