#include "describe/local/batch.h"

#include <string.h>

#include "base/parallel.h"
#include "describe/local/keypoint_sift.h"

typedef struct {
  const mr_image *images;
  const mr_local_request *requests;
  size_t request_count;
  mr_local_result *results;
} batch;

/* What the requests on one image share. */
typedef struct {
  mr_channels channels;
  mr_scale_space intensity;
  const mr_harris_options *detector; /* the latest to run, and its points */
  mr_matrix detected;
} frame;

static void free_frame(frame *shared) {
  mr_free_channels(&shared->channels);
  mr_free_scale_space(&shared->intensity);
}

size_t mr_local_capacity(const mr_local_request *request, mr_image image) {
  if (request->sampler == MR_DENSE)
    return mr_dense_count(&request->grid, image.width, image.height);
  return request->sampler == MR_GIVEN_POINTS ? request->points.rows : request->harris.limit;
}

static bool same_detector(const mr_harris_options *a, const mr_harris_options *b) {
  return a->limit == b->limit && a->threshold == b->threshold && a->oriented == b->oriented;
}

static void copy_points(mr_matrix from, mr_matrix *to) {
  to->rows = from.rows;
  memcpy(to->data, from.data, mr_matrix_bytes(from));
}

static mr_status place_points(frame *shared, const mr_local_request *request, mr_matrix *points) {
  if (request->sampler == MR_GIVEN_POINTS) {
    copy_points(request->points, points);
    return mr_check_points(points->data, points->rows);
  }
  if (shared->detector && same_detector(shared->detector, &request->harris)) {
    copy_points(shared->detected, points);
    return MR_OK;
  }
  MR_TRY(mr_harris_laplace(&shared->intensity, request->harris, points->data, &points->rows));
  shared->detector = &request->harris;
  shared->detected = *points;
  return MR_OK;
}

static mr_status answer(frame *shared, const mr_local_request *request, mr_local_result *result) {
  if (request->sampler == MR_DENSE)
    return mr_describe_dense(&shared->channels, request->descriptor, &request->grid,
                             request->contrast, result->descriptors, result->points.data);
  MR_TRY(mr_get_channel(&shared->channels, MR_INTENSITY, &shared->intensity.source));
  MR_TRY(place_points(shared, request, &result->points));
  result->descriptors.rows = result->points.rows;
  if (!request->descriptor) return MR_OK;
  return mr_describe_points(&shared->channels, &shared->intensity, request->descriptor,
                            request->contrast, result->points.data, result->descriptors);
}

static mr_status describe_image(void *context, size_t index, size_t worker) {
  (void)worker;
  const batch *work = context;
  __attribute__((cleanup(free_frame))) frame shared = {.channels.image = work->images[index]};
  for (size_t r = 0; r < work->request_count; r++)
    MR_TRY(answer(&shared, &work->requests[r], &work->results[index * work->request_count + r]));
  return MR_OK;
}

mr_status mr_describe_local(const mr_image *images, size_t image_count,
                            const mr_local_request *requests, size_t request_count,
                            mr_local_result *results) {
  batch work = {images, requests, request_count, results};
  return mr_parallel_for(image_count, describe_image, &work);
}
