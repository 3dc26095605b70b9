#include "audio/spectrum.h"

#include <pthread.h>

#include "audio/loop_bodies.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { FRAMES_A_TASK = 256 };

static const mr_spectrum_loops plain = MR_SPECTRUM_LOOPS;
static mr_spectrum_tables tables;

/* Slaney's scale: linear up to 1 kHz, which is 15 mels, then 27 mels to a factor of 6.4. */
static double hertz_of(double mel) {
  return mel < 15 ? mel * 1000 / 15 : 1000 * pow(6.4, (mel - 15) / 27);
}

/* A triangle of unit area. */
static void make_filter(int band) {
  double step = (15 + 27 * log(MR_SAMPLE_RATE / 2000.0) / log(6.4)) / (MR_MEL_BANDS + 1);
  double low = hertz_of(band * step), middle = hertz_of((band + 1) * step),
         high = hertz_of((band + 2) * step);
  int first = (int)(low / MR_BIN_HERTZ) + 1, width = (int)(high / MR_BIN_HERTZ) + 1 - first;
  tables.filters[band].first = first;
  tables.filters[band].vectors = (width + MR_LANES - 1) / MR_LANES;
  for (int k = 0; k < width; k++) {
    double hertz = (first + k) * (double)MR_BIN_HERTZ;
    double height = fmin((hertz - low) / (middle - low), (high - hertz) / (high - middle));
    tables.filters[band].weights[k] = (float)(fmax(height, 0) * 2 / (high - low));
  }
}

static void make_tables(void) {
  for (int i = 0; i < MR_FRAME_SAMPLES; i++) {
    tables.hann[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * i / MR_FRAME_SAMPLES));
    tables.hann_power += tables.hann[i] * tables.hann[i];
  }
  for (int band = 0; band < MR_MEL_BANDS; band++) {
    make_filter(band);
    for (int k = 0; k < MR_MFCCS; k++)
      tables.dct[band][k] = (float)(sqrt((k ? 2.0 : 1.0) / MR_MEL_BANDS) *
                                    cos(M_PI * k * (band + 0.5) / MR_MEL_BANDS));
  }
}

mr_status mr_open_analyser(mr_analyser *analyser) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_tables);
  *analyser = (mr_analyser){.loops = MR_PICK_AVX2(&mr_spectrum_avx2, &plain)};
  const float scale = 1;
  int result =
      av_tx_init(&analyser->fft, &analyser->transform, AV_TX_FLOAT_RDFT, 0, MR_FFT_SIZE, &scale, 0);
  return result < 0 ? mr_fail(MR_ESYSTEM, "FFmpeg cannot set up its Fourier transform") : MR_OK;
}

void mr_close_analyser(mr_analyser *analyser) { av_tx_uninit(&analyser->fft); }

float mr_power_spectrum(mr_analyser *analyser, const float *samples) {
  return analyser->loops->power(&tables, analyser, samples);
}

void mr_measure_frame(mr_analyser *analyser, const float *samples, mr_sound_frame *out) {
  out->energy = mr_power_spectrum(analyser, samples);
  analyser->loops->measure(&tables, samples, analyser->power, out);
}

void mr_mfccs(const mr_analyser *analyser, const float mel[MR_MEL_BANDS], float *out) {
  analyser->loops->dct(&tables, mel, out);
}

typedef struct {
  const float *samples;
  size_t count;
  mr_frame_task *task;
  mr_matrix out;
} frames_job;

/* A frame that reaches past an end is put together in `spare`. */
static const float *samples_of(const frames_job *job, size_t frame, float *spare) {
  size_t centre = frame * MR_FRAME_HOP, half = MR_FRAME_SAMPLES / 2;
  if (centre >= half && centre + half <= job->count) return job->samples + centre - half;
  for (size_t i = 0; i < MR_FRAME_SAMPLES; i++) {
    bool inside = centre + i >= half && centre + i - half < job->count;
    spare[i] = inside ? job->samples[centre + i - half] : 0;
  }
  return spare;
}

static mr_status map_some(void *context, size_t index, size_t worker) {
  (void)worker;
  const frames_job *job = context;
  MR_SCOPED_ANALYSER analyser;
  MR_TRY(mr_open_analyser(&analyser));
  float spare[MR_FRAME_SAMPLES];
  size_t end = mr_min((index + 1) * FRAMES_A_TASK, job->out.rows);
  for (size_t frame = index * FRAMES_A_TASK; frame < end; frame++)
    job->task(&analyser, samples_of(job, frame, spare), mr_row(job->out, frame));
  return MR_OK;
}

mr_status mr_map_frames(const float *samples, size_t count, mr_frame_task *task, mr_matrix out) {
  frames_job job = {samples, count, task, out};
  return mr_parallel_for(mr_ceil_div(out.rows, FRAMES_A_TASK), map_some, &job);
}

void mr_add_slopes(mr_matrix frames, size_t count, size_t reach) {
  float squares = (float)(reach * (reach + 1) * (2 * reach + 1)) / 3; /* of -reach to reach */
  for (size_t row = 0; row < frames.rows; row++) {
    float *slopes = (float *)mr_row(frames, row) + count;
    memset(slopes, 0, count * sizeof *slopes);
    for (size_t lag = 1; lag <= reach; lag++) {
      const float *before = mr_row(frames, row - mr_min(row, lag));
      const float *after = mr_row(frames, mr_min(row + lag, frames.rows - 1));
      float weight = (float)lag / squares;
#pragma omp simd
      for (size_t k = 0; k < count; k++) slopes[k] += weight * (after[k] - before[k]);
    }
  }
}

static void features_of_frame(mr_analyser *analyser, const float *samples, float *row) {
  mr_sound_frame frame;
  mr_measure_frame(analyser, samples, &frame);
  mr_mfccs(analyser, frame.mel, row);
  row[MR_FRAME_FEATURES - 3] = frame.crossings;
  row[MR_FRAME_FEATURES - 2] = frame.brightness;
  row[MR_FRAME_FEATURES - 1] = frame.bandwidth;
}

mr_status mr_frame_features(const float *samples, size_t count, mr_matrix out) {
  MR_TRY(mr_map_frames(samples, count, features_of_frame, out));
  mr_add_slopes(out, MR_MFCCS, 1);
  return MR_OK;
}
