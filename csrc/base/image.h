#ifndef MR_BASE_IMAGE_H
#define MR_BASE_IMAGE_H

#include <stddef.h>
#include <stdint.h>

enum { MR_MAX_IMAGE_SIDE = 16384 };

/* Upright full-range RGB with square pixels: 3 bytes a pixel, rows from the top, no padding.
 * The pixels are borrowed. */
typedef struct {
  uint8_t *rgb;
  size_t width, height;
} mr_image;

#endif
