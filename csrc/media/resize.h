/* Antialiased bicubic resampling (Keys, a = -1/2). */
#ifndef MR_MEDIA_RESIZE_H
#define MR_MEDIA_RESIZE_H

#include "media/picture.h"

mr_status mr_resize(mr_image from, mr_image to);

typedef enum { MR_BICUBIC, MR_BILINEAR } mr_resampling;

/* The centre of the image as it would be at the extent `scaled`, which is no smaller than `to`. */
mr_status mr_resize_centre(mr_image from, mr_extent scaled, mr_resampling how, mr_image to);

/* A new image with a long side of at most `size`. */
mr_status mr_shrink(mr_image from, size_t size, mr_image *out);

/* Output i is the sum over t < taps of weights[i * taps + t] * input[first[i] + t]. */
typedef struct {
  size_t taps, *first;
  float *weights;
} mr_filter;

/* out[i] = sum over t of weights[t] * rows[t * stride + i] */
void mr_blend_rows_plain(const uint8_t *rows, size_t stride, const float *weights, size_t taps,
                         size_t count, float *out);
void mr_blend_rows_avx2(const uint8_t *rows, size_t stride, const float *weights, size_t taps,
                        size_t count, float *out);

/* Filters a row of RGB pixels, after which one more float may be read. */
void mr_blend_pixels_avx2(const float *row, const mr_filter *filter, size_t width, uint8_t *out);

#endif
