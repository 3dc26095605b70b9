/* The local descriptors: which channels each reads, and how they share one unit vector. */
#ifndef MR_DESCRIBE_FAMILY_H
#define MR_DESCRIBE_FAMILY_H

#include <stdbool.h>

#include "describe/local/channels.h"

enum { MR_MOST_CHANNELS = 3, MR_SURF_SIZE = 64 };

typedef struct {
  size_t channel_count;
  mr_channel channels[MR_MOST_CHANNELS];
  bool surf;
} mr_local_descriptor;

/* In the same order; the names end in NULL. */
extern const char *const mr_local_names[];
extern const mr_local_descriptor mr_local_descriptors[];

size_t mr_local_size(const mr_local_descriptor *descriptor);

/* RootSIFT is sqrt(histogram / mass), where a channel's mass is the sum of its histogram. Gives
 * the factors that put each channel's sqrt(histogram) on the byte grid. A channel whose mass is
 * not above `flat` grey levels is left out. */
void mr_root_scales(const mr_local_descriptor *descriptor, const float *masses, float flat,
                    float *scales);

#endif
