/* Local descriptors of a batch of images. Each image is converted once for all requests. */
#ifndef MR_DESCRIBE_BATCH_H
#define MR_DESCRIBE_BATCH_H

#include "describe/local/dense.h"
#include "describe/local/harris.h"

typedef enum { MR_DENSE, MR_HARRIS_LAPLACE, MR_GIVEN_POINTS } mr_sampler;

typedef struct {
  const mr_local_descriptor *descriptor; /* NULL asks Harris-Laplace for its points alone */
  float contrast;
  mr_sampler sampler;
  union {
    mr_dense_grid grid;
    mr_harris_options harris;
    mr_matrix points;
  };
} mr_local_request;

typedef struct {
  mr_matrix descriptors, points;
} mr_local_result;

/* The most points that the request gives on this image. */
size_t mr_local_capacity(const mr_local_request *request, mr_image image);

/* results[image * request_count + request] come with that many rows, and leave with as many as
 * were filled. */
mr_status mr_describe_local(const mr_image *images, size_t image_count,
                            const mr_local_request *requests, size_t request_count,
                            mr_local_result *results);

#endif
