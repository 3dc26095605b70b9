/* Images that own their pixels: release one with free(image.rgb). */
#ifndef MR_MEDIA_PICTURE_H
#define MR_MEDIA_PICTURE_H

#include <stdbool.h>

#include "base/image.h"
#include "base/status.h"

typedef struct {
  size_t width, height;
} mr_extent;

/* How stored pixels are shown: transposed first, then mirrored. */
typedef struct {
  bool transpose, mirror_x, mirror_y;
} mr_orientation;

/* Bytes that their holder releases with free(). */
typedef struct {
  uint8_t *data;
  size_t size;
} mr_bytes;

mr_status mr_new_image(mr_extent extent, mr_image *out);
mr_status mr_copy_bytes(const void *data, size_t size, mr_bytes *out);

void mr_free_image(mr_image *image);
#define MR_SCOPED_IMAGE __attribute__((cleanup(mr_free_image))) mr_image

/* Hands the pixels to a new owner. */
mr_image mr_take_image(mr_image *image);

/* The same shape with a long side of at most `size`. */
mr_extent mr_fit(mr_extent extent, size_t size);

mr_orientation mr_exif_orientation(long tag);
mr_extent mr_oriented_extent(mr_extent extent, mr_orientation orientation);

/* Replaces the image with its upright form. */
mr_status mr_orient(mr_image *image, mr_orientation orientation);

#endif
