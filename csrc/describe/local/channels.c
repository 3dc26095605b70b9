#include "describe/local/channels.h"

#include <stdbool.h>

#include "describe/kernels.h"

/* The opponent units keep that transform orthogonal: 1/3, 1/sqrt(6) and 1/sqrt(18). A ratio is
 * measured as at mid-grey. */
static const struct {
  int16_t weights[3];
  bool is_ratio;
  float unit;
} recipes[MR_CHANNEL_COUNT] = {
    [MR_INTENSITY] = {{1, 1, 1}, false, 1 / 3.0F},
    [MR_OPPONENT_1] = {{1, -1, 0}, false, 0.408248F},
    [MR_OPPONENT_2] = {{1, 1, -2}, false, 0.235702F},
    [MR_RED] = {{1, 0, 0}, false, 1},
    [MR_GREEN] = {{0, 1, 0}, false, 1},
    [MR_BLUE] = {{0, 0, 1}, false, 1},
    [MR_INVARIANT_1] = {{1, -1, 0}, true, 384 * 0.408248F},
    [MR_INVARIANT_2] = {{1, 1, -2}, true, 384 * 0.235702F},
    /* 3 r - 1 and 3 g - 1: the gradients of r and g, and 0 for black as for every other grey. */
    [MR_RED_SHARE] = {{2, -1, -1}, true, 128},
    [MR_GREEN_SHARE] = {{-1, 2, -1}, true, 128},
};

static mr_status convert(mr_channels *channels, mr_channel channel) {
  mr_image image = channels->image;
  size_t count = image.width * image.height;
  mr_plane *plane = &channels->planes[channel];
  MR_TRY(mr_new_plane(image.width, image.height, plane));
  mr_pick_describe_kernels()->mix_colours(image.rgb, count, recipes[channel].weights, plane->data);
  if (!recipes[channel].is_ratio) return MR_OK;
  mr_plane intensity;
  MR_TRY(mr_get_channel(channels, MR_INTENSITY, &intensity));
  for (size_t i = 0; i < count; i++)
    plane->data[i] /= intensity.data[i] > 1 ? intensity.data[i] : 1;
  return MR_OK;
}

mr_status mr_get_channel(mr_channels *channels, mr_channel channel, mr_plane *out) {
  if (!channels->planes[channel].data) MR_TRY(convert(channels, channel));
  *out = channels->planes[channel];
  return MR_OK;
}

void mr_free_channels(mr_channels *channels) {
  for (size_t channel = 0; channel < MR_CHANNEL_COUNT; channel++)
    mr_free_plane(&channels->planes[channel]);
}

float mr_channel_unit(mr_channel channel) { return recipes[channel].unit; }
