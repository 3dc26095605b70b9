#include "describe/local.h"

#include "base/parallel.h"

typedef struct {
  const mr_image *images;
  const mr_local_request *requests;
  size_t request_count;
  mr_local_result *results;
} batch;

size_t mr_local_capacity(const mr_local_request *request, mr_image image) {
  return mr_dense_count(&request->grid, image.width, image.height);
}

static mr_status describe_image(void *context, size_t index, size_t worker) {
  (void)worker;
  const batch *work = context;
  __attribute__((cleanup(mr_free_channels))) mr_channels channels = {.image = work->images[index]};
  for (size_t r = 0; r < work->request_count; r++) {
    const mr_local_request *request = &work->requests[r];
    mr_local_result *result = &work->results[index * work->request_count + r];
    MR_TRY(mr_describe_dense(&channels, request->descriptor, &request->grid, request->contrast,
                             result->descriptors, result->points));
  }
  return MR_OK;
}

mr_status mr_describe_local(const mr_image *images, size_t image_count,
                            const mr_local_request *requests, size_t request_count,
                            mr_local_result *results) {
  batch work = {images, requests, request_count, results};
  return mr_parallel_for(image_count, describe_image, &work);
}
