#include "audio/plp.h"

#include <math.h>
#include <pthread.h>

#include "base/memory.h"

enum { BANDS = 41, ORDER = MR_PLP_ORDER, SLOPE_REACH = 2 };

/* In dB: a quieter peak is no reference, and nothing lies further below one than DEEPEST. */
static const float QUIETEST_PEAK = -60, DEEPEST = -60;

static struct {
  size_t first, end;
  float weights[MR_BINS];
} filters[BANDS];
static double cosines[ORDER + 1][BANDS];

/* Bark's scale has its corner at 600 Hz, and bands twice as wide. These resolve a voice's lowest
 * harmonics, which tell more of the speaker than the formants do. */
static const double CORNER = 300, HIGHEST = 4000, SHARPNESS = 2;

static double warp(double hertz) { return 6 * asinh(hertz / CORNER); }

static double masking(double bands) {
  if (bands < -1.3 || bands > 2.5) return 0;
  return pow(10, fmin(0, fmin(2.5 * (bands + 0.5), 0.5 - bands)));
}

static double equal_loudness(double hertz) {
  double square = hertz * hertz, low = square / (square + 1.6e5);
  return low * low * (square + 1.44e6) / (square + 9.61e6);
}

static void make_tables(void) {
  for (size_t band = 0; band < BANDS; band++) {
    double centre = warp(HIGHEST) * (double)band / (BANDS - 1);
    for (size_t k = 0; k < MR_BINS; k++) {
      double weight = masking(SHARPNESS * (centre - warp((double)k * MR_BIN_HERTZ)));
      filters[band].weights[k] = (float)(weight * equal_loudness(CORNER * sinh(centre / 6)));
      if (weight > 0 && filters[band].end == 0) filters[band].first = k;
      if (weight > 0) filters[band].end = k + 1;
    }
    /* The inverse transform of an even spectrum counts its two ends once. */
    double copies = band == 0 || band == BANDS - 1 ? 1 : 2;
    for (size_t lag = 0; lag <= ORDER; lag++)
      cosines[lag][band] = copies * cos(M_PI * (double)(lag * band) / (BANDS - 1));
  }
}

static void autocorrelate(const float *power, double *out) {
  double loudness[BANDS];
  for (size_t band = 1; band < BANDS - 1; band++) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = filters[band].first; k < filters[band].end; k++)
      sum += filters[band].weights[k] * power[k];
    loudness[band] = cbrtf(sum + 1e-10F);
  }
  /* The outermost filters are cut off by the ends of the spectrum. */
  loudness[0] = loudness[1];
  loudness[BANDS - 1] = loudness[BANDS - 2];
  for (size_t lag = 0; lag <= ORDER; lag++) {
    out[lag] = 0;
    for (size_t band = 0; band < BANDS; band++) out[lag] += cosines[lag][band] * loudness[band];
  }
}

/* Levinson and Durbin's recursion for x[t] = sum a[k] x[t - k], with k from 1. */
static void predict(const double *correlation, double *a) {
  double error = correlation[0];
  for (size_t order = 1; order <= ORDER; order++) {
    double reflection = correlation[order];
    for (size_t k = 1; k < order; k++) reflection -= a[k] * correlation[order - k];
    reflection /= error;
    for (size_t low = 1, high = order - 1; low <= high; low++, high--) {
      double first = a[low], second = a[high];
      a[low] = first - reflection * second;
      a[high] = second - reflection * first;
    }
    a[order] = reflection;
    error *= 1 - reflection * reflection;
  }
}

static void plp_of_frame(mr_analyser *analyser, const float *samples, float *row) {
  double correlation[ORDER + 1], a[ORDER + 1] = {0}, cepstrum[ORDER + 1];
  row[ORDER] = 10 * log10f(mr_power_spectrum(analyser, samples) + 1e-20F);
  autocorrelate(analyser->power, correlation);
  predict(correlation, a);
  for (size_t n = 1; n <= ORDER; n++) {
    double sum = 0;
    for (size_t k = 1; k < n; k++) sum += (double)k * cepstrum[k] * a[n - k];
    cepstrum[n] = a[n] + sum / (double)n;
    row[n - 1] = (float)cepstrum[n];
  }
}

mr_status mr_plp(const float *samples, size_t count, mr_matrix out) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_tables);
  MR_SCOPED float *levels = mr_allocate(out.rows, sizeof *levels);
  if (!levels) return mr_out_of_memory();
  MR_TRY(mr_map_frames(samples, count, plp_of_frame, out));
  for (size_t row = 0; row < out.rows; row++) levels[row] = ((float *)mr_row(out, row))[ORDER];
  for (size_t row = 0; row < out.rows; row++) {
    size_t first = row - mr_min(row, MR_PLP_PEAK_REACH);
    size_t end = mr_min(row + MR_PLP_PEAK_REACH + 1, out.rows);
    float peak = QUIETEST_PEAK;
#pragma omp simd reduction(max : peak)
    for (size_t near = first; near < end; near++) peak = levels[near] > peak ? levels[near] : peak;
    ((float *)mr_row(out, row))[ORDER] = fmaxf(levels[row] - peak, DEEPEST);
  }
  mr_add_slopes(out, ORDER + 1, SLOPE_REACH);
  return MR_OK;
}
