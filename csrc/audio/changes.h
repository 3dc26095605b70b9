/* Acoustic change detection: the partition of cepstral frames with the lowest cost. A part costs
 *   - its fit as one Gaussian, in units of BIC's charge, over the frames that are not faint;
 *   - the scatter of its loud frames about their mean, and that of its quiet ones, measured against
 *     how they usually vary. The means tell the voice and the room, whatever is being said;
 *   - the scatter of being silent, so that a long silence is a part of its own. */
#ifndef MR_AUDIO_CHANGES_H
#define MR_AUDIO_CHANGES_H

#include "audio/bic.h"

typedef struct {
  double penalty;  /* scales the price of a change; 1 suits speech */
  size_t shortest; /* frames between changes, at least 40 */
} mr_change_options;

/* `levels` are in dB below the nearby peak. `changes` has room for frames.rows / shortest, and gets
 * the first row of each part but the first. The time is quadratic in the longest part. */
mr_status mr_find_changes(mr_matrix frames, const float *levels, mr_change_options options,
                          int32_t *changes, size_t *count);

#endif
