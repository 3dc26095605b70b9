/* Global descriptors of a batch of images. Each image is converted once for all requests, and each
 * descriptor visits its pixels once for all layouts. */
#ifndef MR_DESCRIBE_POOL_H
#define MR_DESCRIBE_POOL_H

#include "base/matrix.h"
#include "describe/global/descriptor.h"

enum { MR_GLOBAL_DESCRIPTORS = 13 };
extern const mr_global_descriptor *const mr_global_descriptors[MR_GLOBAL_DESCRIPTORS];

typedef struct {
  const mr_global_descriptor *descriptor;
  size_t layout;
  mr_matrix out; /* f32: a row of mr_global_size values for each image */
} mr_global_request;

size_t mr_global_size(const mr_global_descriptor *descriptor, size_t layout);

mr_status mr_describe_global(const mr_image *images, size_t image_count,
                             const mr_global_request *requests, size_t request_count);

#endif
