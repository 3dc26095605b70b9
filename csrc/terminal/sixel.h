/* DEC sixel graphics, in 6 x 7 x 6 colours with ordered dithering. */
#ifndef MR_TERMINAL_SIXEL_H
#define MR_TERMINAL_SIXEL_H

#include "base/image.h"

/* The most bytes that mr_write_sixel writes. */
size_t mr_sixel_capacity(mr_image image);

/* Writes the whole escape sequence and returns its length. `band` is scratch: 6 x width bytes. */
size_t mr_write_sixel(mr_image image, uint8_t *band, char *out);

#endif
