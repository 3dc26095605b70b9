/* The colour channels behind the SIFT family (van de Sande, Gevers and Snoek, 2010). */
#ifndef MR_DESCRIBE_CHANNELS_H
#define MR_DESCRIBE_CHANNELS_H

#include "base/image.h"
#include "describe/plane.h"

typedef enum {
  MR_INTENSITY,  /* R + G + B */
  MR_OPPONENT_1, /* R - G */
  MR_OPPONENT_2, /* R + G - 2 B */
  MR_RED,
  MR_GREEN,
  MR_BLUE,
  /* Channels above divided by the intensity. */
  MR_INVARIANT_1,
  MR_INVARIANT_2,
  MR_RED_SHARE,
  MR_GREEN_SHARE,
  MR_CHANNEL_COUNT,
} mr_channel;

/* An image's channels, each converted on first use. Start from {.image = image}. */
typedef struct {
  mr_image image;
  mr_plane planes[MR_CHANNEL_COUNT];
} mr_channels;

/* The plane belongs to `channels`. */
mr_status mr_get_channel(mr_channels *channels, mr_channel channel, mr_plane *out);
void mr_free_channels(mr_channels *channels);

/* Planes hold whole numbers, or their ratios. Times this factor, they are in grey levels. */
float mr_channel_unit(mr_channel channel);

#endif
