/* A Gaussian scale space whose levels are blurred on first use. */
#ifndef MR_DESCRIBE_SCALE_SPACE_H
#define MR_DESCRIBE_SCALE_SPACE_H

#include "describe/plane.h"

/* Layers 1 to 3 of each octave are the levels; layers 0 and 4 repeat the scales of the neighbouring
 * octaves, so that a level is compared with the next on one grid of pixels. */
enum { MR_LEVELS_PER_OCTAVE = 3, MR_LAYERS = 5, MR_OCTAVES = 14 };
enum { MR_LEVELS = MR_OCTAVES * MR_LEVELS_PER_OCTAVE };

/* Start from {.source = plane}; the source is borrowed. */
typedef struct {
  mr_plane source;
  mr_plane layers[MR_OCTAVES][MR_LAYERS];
} mr_scale_space;

void mr_free_scale_space(mr_scale_space *space);

/* Pixel (x, y) of an octave is pixel (x, y) * 2^octave of the source. */
mr_status mr_get_layer(mr_scale_space *space, size_t octave, size_t layer, mr_plane *out);

static inline size_t mr_octave_of(size_t level) { return level / MR_LEVELS_PER_OCTAVE; }
static inline size_t mr_layer_of(size_t level) { return level % MR_LEVELS_PER_OCTAVE + 1; }

/* The blur of a layer in pixels of its octave, and of a level in pixels of the source. */
float mr_layer_sigma(size_t layer);
float mr_level_sigma(float level);

size_t mr_nearest_level(float sigma);

#endif
