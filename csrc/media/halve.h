/* Shrinks planes of samples by two, the cheapest way to make a large frame small. */
#ifndef MR_MEDIA_HALVE_H
#define MR_MEDIA_HALVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint8_t *data;
  ptrdiff_t stride; /* in bytes */
  size_t width, height;
} mr_plane;

/* Averages pairs of columns, and pairs of rows unless the heights are equal. `to` has 8 bits a
 * sample and half the size, rounded up; `from` has `depth` bits, in 16-bit words if over 8. */
void mr_halve(mr_plane from, int depth, mr_plane to);

/* Each does a whole number of vectors, up to `count` outputs, and returns how many it did. */
size_t mr_halve_bytes_avx2(const uint8_t *upper, const uint8_t *lower, size_t count, uint8_t *out);
size_t mr_halve_words_avx2(const uint16_t *upper, const uint16_t *lower, size_t count, int depth,
                           uint8_t *out);

#endif
