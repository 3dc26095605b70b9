/* JPEG through libjpeg-turbo, which shrinks as it decodes and has no set-up cost for each file. */
#ifndef MR_MEDIA_JPEG_H
#define MR_MEDIA_JPEG_H

#include "media/picture.h"

bool mr_is_jpeg(mr_bytes bytes);

/* The upright size. */
mr_status mr_jpeg_extent(mr_bytes bytes, const char *name, mr_extent *out);

/* Decodes upright, with a long side of at most `size`. A file that is cut short is refused. */
mr_status mr_decode_jpeg(mr_bytes bytes, const char *name, size_t size, mr_image *out);

/* Encodes with a long side of at most `size`. */
mr_status mr_encode_jpeg(mr_image image, size_t size, int quality, mr_bytes *out);

#endif
