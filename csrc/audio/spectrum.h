/* Short-time spectra of 16 kHz sound: a 25 ms Hann window every 10 ms. Frame t is centred on
 * sample 160 t, with silence beyond both ends, so n samples make 1 + n / 160 frames. */
#ifndef MR_AUDIO_SPECTRUM_H
#define MR_AUDIO_SPECTRUM_H

#include <libavutil/tx.h>

#include "base/matrix.h"

enum {
  MR_SAMPLE_RATE = 16000,
  MR_FRAME_RATE = 100,
  MR_FRAME_HOP = MR_SAMPLE_RATE / MR_FRAME_RATE,
  MR_FRAME_SAMPLES = 400,
  MR_FFT_SIZE = 512,
  MR_BINS = MR_FFT_SIZE / 2 + 1,
  MR_PADDED_BINS = 264, /* whole vectors; the extra bins are zero */
  MR_MEL_BANDS = 40,
  MR_MFCCS = 20,
};

static const float MR_BIN_HERTZ = (float)MR_SAMPLE_RATE / MR_FFT_SIZE;
static const float MR_SILENT_BAND = -100; /* dB */

typedef struct {
  float mel[MR_MEL_BANDS];     /* dB */
  float energy;                /* the windowed mean square */
  float crossings;             /* changes of sign for each sample */
  float brightness, bandwidth; /* mean and deviation of the magnitude spectrum, in Hz */
} mr_sound_frame;

/* Serves one thread. */
typedef struct {
  _Alignas(64) float windowed[MR_FFT_SIZE];
  _Alignas(64) float bins[2 * MR_PADDED_BINS];
  _Alignas(64) float power[MR_PADDED_BINS]; /* of the latest frame */
  AVTXContext *fft;
  av_tx_fn transform;
  const struct mr_spectrum_loops *loops;
} mr_analyser;

/* Close the analyser whatever the result. */
mr_status mr_open_analyser(mr_analyser *analyser);
void mr_close_analyser(mr_analyser *analyser);
#define MR_SCOPED_ANALYSER __attribute__((cleanup(mr_close_analyser))) mr_analyser

/* Fills analyser->power from MR_FRAME_SAMPLES samples, and returns their energy. */
float mr_power_spectrum(mr_analyser *analyser, const float *samples);

void mr_measure_frame(mr_analyser *analyser, const float *samples, mr_sound_frame *out);

/* The first MR_MFCCS terms of the orthonormal DCT-II. */
void mr_mfccs(const mr_analyser *analyser, const float mel[MR_MEL_BANDS], float *out);

static inline size_t mr_frame_count(size_t samples) { return 1 + samples / MR_FRAME_HOP; }

/* Fills each row of `out`, in parallel, from its frame of `samples`. */
typedef void mr_frame_task(mr_analyser *analyser, const float *samples, float *row);
mr_status mr_map_frames(const float *samples, size_t count, mr_frame_task *task, mr_matrix out);

/* Writes, after the first `count` columns, their least-squares slopes over `reach` rows each way.
 * The first and last rows repeat. */
void mr_add_slopes(mr_matrix frames, size_t count, size_t reach);

/* A row: MFCCs, their slopes, crossings, brightness and bandwidth. */
enum { MR_FRAME_FEATURES = 2 * MR_MFCCS + 3 };
mr_status mr_frame_features(const float *samples, size_t count, mr_matrix out);

#endif
