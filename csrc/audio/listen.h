/* Describes spans of a file's sound in one pass, holding a second of it at a time. */
#ifndef MR_AUDIO_LISTEN_H
#define MR_AUDIO_LISTEN_H

#include "audio/window.h"

enum { MR_SUMMARY_DIMS = 2 * MR_WINDOW_DIMS };

typedef struct {
  const char *path;
  mr_matrix spans; /* f64 rows of start and stop, in seconds; they may overlap */

  /* With 0, a span gets one row: the mean and deviation of its windows. Otherwise it is cut into
   * this many parts, and has a row for the loudest window of each, the loudest of all first. */
  size_t parts;

  mr_matrix rows;
  float *energies; /* of each row; 0 where there was nothing to hear, and the row is void */
} mr_listening;

mr_status mr_listen(const mr_listening *job);

#endif
