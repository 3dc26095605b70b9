#include "describe/local/scale_space.h"

#include <math.h>

#include "base/interrupt.h"

static const float CAMERA_SIGMA = 0.5F; /* the blur that a picture is taken to have */

float mr_level_sigma(float level) { return 1.6F * exp2f((level - 1) / MR_LEVELS_PER_OCTAVE); }

float mr_layer_sigma(size_t layer) { return mr_level_sigma((float)layer - 1); }

size_t mr_nearest_level(float sigma) {
  return mr_clamp_index(lroundf(MR_LEVELS_PER_OCTAVE * log2f(sigma / mr_level_sigma(0))),
                        MR_LEVELS);
}

static mr_status make_layer(mr_scale_space *space, size_t octave, size_t layer) {
  mr_plane from = space->source, *to = &space->layers[octave][layer];
  if (layer == 0 && octave > 0) {
    MR_TRY(mr_get_layer(space, octave - 1, MR_LEVELS_PER_OCTAVE, &from));
    MR_TRY(mr_new_plane((from.width + 1) / 2, (from.height + 1) / 2, to));
    mr_subsample(from, *to);
    return MR_OK;
  }
  if (layer > 0) MR_TRY(mr_get_layer(space, octave, layer - 1, &from));
  float had = layer > 0 ? mr_layer_sigma(layer - 1) : CAMERA_SIGMA, wanted = mr_layer_sigma(layer);
  MR_TRY(mr_check_interrupt());
  MR_TRY(mr_new_plane(from.width, from.height, to));
  return mr_blur(from, sqrtf(wanted * wanted - had * had), *to);
}

mr_status mr_get_layer(mr_scale_space *space, size_t octave, size_t layer, mr_plane *out) {
  if (!space->layers[octave][layer].data) MR_TRY(make_layer(space, octave, layer));
  *out = space->layers[octave][layer];
  return MR_OK;
}

void mr_free_scale_space(mr_scale_space *space) {
  for (size_t octave = 0; octave < MR_OCTAVES; octave++)
    for (size_t layer = 0; layer < MR_LAYERS; layer++) mr_free_plane(&space->layers[octave][layer]);
}
