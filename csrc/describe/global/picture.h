/* An image in the colour spaces of the global descriptors, each converted on first use. */
#ifndef MR_DESCRIBE_PICTURE_H
#define MR_DESCRIBE_PICTURE_H

#include "base/image.h"
#include "describe/plane.h"

/* A byte for each pixel, inside a border that the loops of loops.h may read. */
typedef struct {
  uint8_t *memory, *first;
  size_t width, height;
  ptrdiff_t stride;
} mr_bytes;

static inline uint8_t *mr_bytes_row(mr_bytes bytes, size_t y) {
  return bytes.first + (ptrdiff_t)y * bytes.stride;
}

enum { MR_PYRAMID_OCTAVES = 4 };

/* Start from {.image = image}. What the functions below give belongs to the picture. */
typedef struct {
  mr_image image;
  mr_bytes luma[MR_PYRAMID_OCTAVES], hsv;
  mr_plane grey[MR_PYRAMID_OCTAVES], lab[3];
} mr_picture;

void mr_free_picture(mr_picture *picture);

/* Each octave holds the rounded means of 2 x 2 pixels of the one before. The nearest pixels of the
 * border repeat the edge. */
mr_status mr_get_luma(mr_picture *picture, size_t octave, mr_bytes *out);

/* The same as floats. */
mr_status mr_get_grey(mr_picture *picture, size_t octave, mr_plane *out);

/* Bins of HSV. The border equals no bin. */
mr_status mr_get_hsv(mr_picture *picture, mr_bytes *out);

/* Fills picture->lab. */
mr_status mr_need_lab(mr_picture *picture);

#endif
