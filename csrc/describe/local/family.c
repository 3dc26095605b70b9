#include "describe/local/family.h"

#include <math.h>

#include "describe/kernels.h"

const char *const mr_local_names[] = {"sift",     "opponent-sift", "c-sift", "rg-sift",
                                      "rgb-sift", "surf",          NULL};

const mr_local_descriptor mr_local_descriptors[] = {
    {.channel_count = 1, .channels = {MR_INTENSITY}},
    {.channel_count = 3, .channels = {MR_OPPONENT_1, MR_OPPONENT_2, MR_INTENSITY}},
    {.channel_count = 3, .channels = {MR_INVARIANT_1, MR_INVARIANT_2, MR_INTENSITY}},
    {.channel_count = 3, .channels = {MR_RED_SHARE, MR_GREEN_SHARE, MR_INTENSITY}},
    {.channel_count = 3, .channels = {MR_RED, MR_GREEN, MR_BLUE}},
    {.channel_count = 1, .channels = {MR_INTENSITY}, .surf = true},
};

size_t mr_local_size(const mr_local_descriptor *descriptor) {
  return descriptor->surf ? MR_SURF_SIZE : descriptor->channel_count * MR_SIFT_SIZE;
}

/* Rounding 384 values adds less than 10, so no descriptor or word is longer than 255. One longer
 * word would take a whole codebook off the 16-bit path of assignment. */
static const float LENGTH = 245;

void mr_root_scales(const mr_local_descriptor *descriptor, const float *masses, float flat,
                    float *scales) {
  float kept = 0;
  for (size_t c = 0; c < descriptor->channel_count; c++) {
    scales[c] = masses[c] * mr_channel_unit(descriptor->channels[c]) > flat;
    kept += scales[c];
  }
  for (size_t c = 0; c < descriptor->channel_count; c++)
    if (scales[c] > 0) scales[c] = LENGTH / sqrtf(kept * masses[c]);
}
