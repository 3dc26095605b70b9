#include "audio/listen.h"

#include "base/memory.h"
#include "media/sound.h"

enum { FRAMES_A_READ = 64, OVERLAP = MR_FRAME_SAMPLES - MR_FRAME_HOP };

static const float SILENCE = 1e-9F; /* -90 dB: under one step of 16-bit sound */
static const double DEVIATION_WEIGHT = 1.5, HOP = (double)MR_WINDOW_HOP / MR_FRAME_RATE;

/* Takes the windows whose centres are from `from` to `to`. */
typedef struct {
  size_t span;
  double from, to;
  double weight, sums[MR_WINDOW_DIMS], squares[MR_WINDOW_DIMS];
} collector;

typedef struct {
  mr_analyser analyser;
  const mr_listening *job;
  collector *collectors; /* by `from`; those before `first` are complete */
  size_t first;
  mr_sound_frame frames[MR_WINDOW_FRAMES + MR_WINDOW_HOP];
  size_t held, heard; /* frames in that array, and in all */
} listener;

static int by_start(const void *a, const void *b) {
  double first = ((const collector *)a)->from, second = ((const collector *)b)->from;
  return (first > second) - (first < second);
}

/* Three quarters of a window must lie in the span; a shorter span takes the nearest. */
static void place_collectors(mr_matrix spans, collector *out) {
  for (size_t span = 0; span < spans.rows; span++) {
    const double *times = mr_row(spans, span);
    double middle = times[0] / 2 + times[1] / 2;
    out[span].span = span;
    out[span].from = fmin(times[0] + HOP / 2, middle - HOP / 2 - 1e-6);
    out[span].to = fmax(times[1] - HOP / 2, middle + HOP / 2 + 1e-6);
  }
  qsort(out, spans.rows, sizeof *out, by_start);
}

static void collect(const mr_listening *job, collector *into, double time, float energy,
                    const float *window) {
  if (job->parts) {
    double place = fmax(time - into->from, 0) / (into->to - into->from) * (double)job->parts;
    size_t row = into->span * job->parts + (size_t)fmin(place, (double)job->parts - 1);
    if (energy <= job->energies[row]) return;
    job->energies[row] = energy;
    mr_write_floats(job->rows, row, window);
    return;
  }
  double weight = mr_loudness_weight(energy);
  job->energies[into->span] = fmaxf(job->energies[into->span], energy);
  into->weight += weight;
  for (size_t k = 0; k < MR_WINDOW_DIMS; k++) {
    into->sums[k] += weight * window[k];
    into->squares[k] += weight * window[k] * window[k];
  }
}

/* Offers the latest window. The first also stands for the times before its centre, and the last
 * for those after. */
static void offer_window(listener *self, bool last) {
  const mr_sound_frame *frames = self->frames + self->held - MR_WINDOW_FRAMES;
  double time = (double)self->heard / MR_FRAME_RATE - HOP;
  double earliest = self->heard == MR_WINDOW_FRAMES ? 0 : time, latest = last ? time + HOP : time;
  float energy = 0, window[MR_WINDOW_DIMS];
  for (size_t t = 0; t < MR_WINDOW_FRAMES; t++) energy += frames[t].energy / MR_WINDOW_FRAMES;
  size_t count = self->job->spans.rows;
  while (self->first < count && self->collectors[self->first].to < earliest) self->first++;
  bool described = false;
  for (size_t i = self->first; energy > SILENCE && i < count; i++) {
    collector *into = &self->collectors[i];
    if (into->from > latest) break;
    if (into->to < earliest) continue;
    if (!described) mr_describe_window(&self->analyser, frames, window);
    described = true;
    collect(self->job, into, time, energy, window);
  }
}

/* A window is offered when the frame after it arrives, which tells that it is not the last. */
static void add_frame(listener *self, const float *samples) {
  if (self->heard >= MR_WINDOW_FRAMES && self->heard % MR_WINDOW_HOP == 0) {
    offer_window(self, false);
    memmove(self->frames, self->frames + self->held - MR_WINDOW_FRAMES,
            MR_WINDOW_FRAMES * sizeof *self->frames);
    self->held = MR_WINDOW_FRAMES;
  }
  mr_measure_frame(&self->analyser, samples, &self->frames[self->held++]);
  self->heard++;
}

static mr_status hear(listener *self, mr_sound *sound) {
  float samples[OVERLAP + FRAMES_A_READ * MR_FRAME_HOP] = {0};
  size_t capacity = sizeof samples / sizeof *samples, kept = MR_FRAME_SAMPLES / 2, total = 0;
  while (self->first < self->job->spans.rows) {
    size_t count;
    MR_TRY(mr_read_sound(sound, samples + kept, capacity - kept, &count));
    memset(samples + kept + count, 0, (capacity - kept - count) * sizeof *samples);
    total += count;
    if (total == 0) return mr_nothing_decoded(&sound->decoder);
    size_t wanted = mr_max(mr_frame_count(total), MR_WINDOW_FRAMES);
    for (size_t i = 0; i < FRAMES_A_READ && self->heard < wanted; i++)
      add_frame(self, samples + i * MR_FRAME_HOP);
    if (count < capacity - kept && self->heard == wanted) {
      offer_window(self, true);
      break;
    }
    memmove(samples, samples + capacity - OVERLAP, OVERLAP * sizeof *samples);
    kept = OVERLAP;
  }
  return MR_OK;
}

static void summarise(const collector *from, float *row) {
  for (size_t k = 0; from->weight > 0 && k < MR_WINDOW_DIMS; k++) {
    double mean = from->sums[k] / from->weight;
    double variance = fmax(from->squares[k] / from->weight - mean * mean, 0);
    row[k] = (float)mean;
    row[MR_WINDOW_DIMS + k] = (float)(DEVIATION_WEIGHT * sqrt(variance));
  }
}

static void put_loudest_first(const mr_listening *job, size_t span) {
  size_t first = span * job->parts, loudest = first;
  for (size_t row = first; row < first + job->parts; row++)
    if (job->energies[row] > job->energies[loudest]) loudest = row;
  float spare[MR_WINDOW_DIMS], energy = job->energies[loudest];
  mr_read_floats(job->rows, loudest, spare);
  memmove(mr_row(job->rows, loudest), mr_row(job->rows, first), sizeof spare);
  mr_write_floats(job->rows, first, spare);
  job->energies[loudest] = job->energies[first];
  job->energies[first] = energy;
}

mr_status mr_listen(const mr_listening *job) {
  memset(job->rows.data, 0, mr_matrix_bytes(job->rows));
  memset(job->energies, 0, job->rows.rows * sizeof *job->energies);
  MR_SCOPED_INPUT input = {0};
  MR_TRY(mr_open_input((mr_source){.path = job->path}, &input));
  MR_SCOPED_SOUND sound = {0};
  MR_TRY(mr_open_sound(&input, MR_SAMPLE_RATE, &sound));
  MR_SCOPED collector *collectors = mr_allocate_zeroed(job->spans.rows + 1, sizeof *collectors);
  if (!collectors) return mr_out_of_memory();
  place_collectors(job->spans, collectors);
  listener self = {.job = job, .collectors = collectors};
  mr_status status = mr_open_analyser(&self.analyser);
  if (status == MR_OK) status = hear(&self, &sound);
  mr_close_analyser(&self.analyser);
  for (size_t i = 0; i < job->spans.rows; i++)
    if (job->parts)
      put_loudest_first(job, i);
    else
      summarise(&collectors[i], mr_row(job->rows, collectors[i].span));
  return status;
}
