/* Pictures as a network takes them: scaled, cropped at the centre and standardised. */
#ifndef MR_MODELS_PIXELS_H
#define MR_MODELS_PIXELS_H

#include "base/matrix.h"
#include "media/resize.h"

typedef struct {
  size_t short_side; /* if 0, the picture is squeezed to `scaled`, whatever its shape */
  mr_extent scaled, crop;
  mr_resampling resampling;
  bool channels_last, blue_first;
  float gain[3], offset[3]; /* value = byte * gain + offset, in the network's order of channels */
} mr_preprocessing;

/* Fills a row of `out`, f32 with 3 values for each pixel of the crop, for each image. */
mr_status mr_preprocess(const mr_image *images, const mr_preprocessing *how, mr_matrix out);

#endif
