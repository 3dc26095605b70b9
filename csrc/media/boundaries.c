#include "media/boundaries.h"

enum { GRID = 32, HISTORY = 128 };

struct mr_boundaries {
  size_t frames;
  uint8_t previous[GRID * GRID];
  double change[HISTORY];
};

mr_status mr_new_boundaries(mr_boundaries **out) {
  *out = calloc(1, sizeof **out);
  return *out ? MR_OK : mr_out_of_memory();
}

mr_status mr_watch_frame(mr_boundaries *boundaries, const AVFrame *frame, double time) {
  (void)time;
  mr_plane luma = mr_frame_plane(frame, 0);
  double change = 0;
  for (size_t i = 0; i < GRID * GRID; i++) {
    uint8_t value = luma.data[(ptrdiff_t)(i / GRID * luma.height / GRID) * luma.stride +
                              i % GRID * luma.width / GRID];
    change += abs(value - boundaries->previous[i]);
    boundaries->previous[i] = value;
  }
  boundaries->change[boundaries->frames % HISTORY] =
      boundaries->frames ? change / (GRID * GRID) : 0;
  boundaries->frames++;
  return MR_OK;
}

void mr_finish_boundaries(mr_boundaries *boundaries) {
  boundaries->change[boundaries->frames % HISTORY] = 0;
}

bool mr_starts_shot(const mr_boundaries *boundaries, size_t frame) {
  const double *change = boundaries->change;
  double around = fmax(change[(frame - 1) % HISTORY], change[(frame + 1) % HISTORY]);
  return change[frame % HISTORY] > 10 + 2 * around;
}
