#include "describe/global/pool.h"

#include "base/memory.h"
#include "base/parallel.h"

const mr_global_descriptor *const mr_global_descriptors[MR_GLOBAL_DESCRIPTORS] = {
    &mr_color_histogram, &mr_color_correlogram, &mr_color_moments,      &mr_wavelet_texture,
    &mr_edge_histogram,  &mr_thumbnail,         &mr_gabor_texture,      &mr_weibull_edges,
    &mr_binary_patterns, &mr_co_occurrence,     &mr_gradient_histogram, &mr_lab_histogram,
    &mr_grey_histogram,
};

typedef struct {
  const mr_image *images;
  const mr_global_request *requests;
  size_t request_count;
} batch;

size_t mr_global_size(const mr_global_descriptor *descriptor, size_t layout) {
  mr_region regions[MR_MOST_REGIONS];
  return mr_layout_regions(layout, descriptor->grid, regions) * descriptor->size;
}

static void normalise(float *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += values[i];
  for (size_t i = 0; i < count && sum > 0; i++) values[i] = (float)(values[i] / sum);
}

static mr_status from_tiles(const mr_global_descriptor *descriptor, mr_picture *picture,
                            mr_tiles *tiles, mr_region region, float *out) {
  if (!tiles->sums) {
    MR_TRY(mr_new_tiles(picture->image, descriptor->grid, descriptor->depth, tiles));
    MR_TRY(descriptor->gather(picture, tiles));
  }
  MR_SCOPED double *sums = mr_allocate(descriptor->depth, sizeof *sums);
  if (!sums) return mr_out_of_memory();
  mr_sum_region(tiles, region, sums);
  if (descriptor->finish) {
    descriptor->finish(sums, out);
  } else {
    for (size_t i = 0; i < descriptor->size; i++) out[i] = (float)sums[i];
  }
  return MR_OK;
}

static mr_status answer(const mr_global_request *request, mr_picture *picture, mr_tiles *tiles,
                        float *out) {
  const mr_global_descriptor *descriptor = request->descriptor;
  mr_region regions[MR_MOST_REGIONS];
  size_t count = mr_layout_regions(request->layout, descriptor->grid, regions);
  for (size_t i = 0; i < count; i++) {
    float *part = out + i * descriptor->size;
    MR_TRY(descriptor->sample ? descriptor->sample(picture, regions[i], part)
                              : from_tiles(descriptor, picture, tiles, regions[i], part));
  }
  if (descriptor->kind == MR_HISTOGRAM) normalise(out, count * descriptor->size);
  return MR_OK;
}

static mr_status describe_image(void *context, size_t index, size_t worker) {
  (void)worker;
  const batch *work = context;
  __attribute__((cleanup(mr_free_picture))) mr_picture picture = {.image = work->images[index]};
  for (size_t d = 0; d < MR_GLOBAL_DESCRIPTORS; d++) {
    __attribute__((cleanup(mr_free_tiles))) mr_tiles tiles = {0};
    for (size_t r = 0; r < work->request_count; r++) {
      const mr_global_request *request = &work->requests[r];
      if (request->descriptor == mr_global_descriptors[d])
        MR_TRY(answer(request, &picture, &tiles, mr_row(request->out, index)));
    }
  }
  return MR_OK;
}

mr_status mr_describe_global(const mr_image *images, size_t image_count,
                             const mr_global_request *requests, size_t request_count) {
  batch work = {images, requests, request_count};
  return mr_parallel_for(image_count, describe_image, &work);
}
