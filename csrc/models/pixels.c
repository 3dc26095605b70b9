#include "models/pixels.h"

#include "base/memory.h"
#include "base/parallel.h"

typedef struct {
  const mr_image *images;
  const mr_preprocessing *how;
  mr_matrix out;
} job;

/* The long side rounds down, as in Transformers and torchvision. */
static mr_extent scaled_extent(mr_image image, const mr_preprocessing *how) {
  size_t shortest = mr_min(image.width, image.height);
  mr_extent scaled = how->scaled;
  if (how->short_side)
    scaled = (mr_extent){image.width * how->short_side / shortest,
                         image.height * how->short_side / shortest};
  return (mr_extent){mr_max(scaled.width, how->crop.width),
                     mr_max(scaled.height, how->crop.height)};
}

static mr_status preprocess_one(void *context, size_t index, size_t worker) {
  (void)worker;
  const job *work = context;
  const mr_preprocessing *how = work->how;
  mr_image image = work->images[index];
  MR_SCOPED_IMAGE crop = {0};
  MR_TRY(mr_new_image(how->crop, &crop));
  MR_TRY(mr_resize_centre(image, scaled_extent(image, how), how->resampling, crop));
  size_t pixels = crop.width * crop.height, step = how->channels_last ? 3 : 1;
  for (size_t c = 0; c < 3; c++) {
    const uint8_t *bytes = crop.rgb + (how->blue_first ? 2 - c : c);
    float *values = (float *)mr_row(work->out, index) + (how->channels_last ? c : c * pixels);
    float gain = how->gain[c], offset = how->offset[c];
    for (size_t i = 0; i < pixels; i++) values[i * step] = (float)bytes[i * 3] * gain + offset;
  }
  return MR_OK;
}

mr_status mr_preprocess(const mr_image *images, const mr_preprocessing *how, mr_matrix out) {
  return mr_parallel_for(out.rows, preprocess_one, &(job){images, how, out});
}
