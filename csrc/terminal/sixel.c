#include "terminal/sixel.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

enum { REDS = 6, GREENS = 7, BLUES = 6, COLOURS = REDS * GREENS * BLUES };
enum { BAND = 6, LONGEST_COMMAND = 64, SHORTEST_RUN = 4 };

size_t mr_sixel_capacity(mr_image image) {
  size_t per_band = mr_min(COLOURS, BAND * image.width) * (image.width + sizeof "#255$-");
  return (COLOURS + 2) * LONGEST_COMMAND + mr_ceil_div(image.height, BAND) * per_band;
}

static unsigned quantise(uint8_t value, unsigned levels, unsigned sixteenths) {
  return (value * (levels - 1) * 16 / 255 + sixteenths) / 16;
}

static uint8_t colour_at(mr_image image, size_t x, size_t y) {
  static const uint8_t bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
  const uint8_t *pixel = image.rgb + 3 * (y * image.width + x);
  unsigned offset = bayer[y % 4][x % 4];
  return (quantise(pixel[0], REDS, offset) * GREENS + quantise(pixel[1], GREENS, offset)) * BLUES +
         quantise(pixel[2], BLUES, offset);
}

/* A character whose bits mark where a column of the band has the colour. */
static char column_of(const uint8_t *band, size_t x, size_t rows, int colour) {
  int bits = 0;
  for (size_t row = 0; row < rows; row++) bits |= (band[x * BAND + row] == colour) << row;
  return (char)('?' + bits);
}

static char *write_colour(const uint8_t *band, size_t width, size_t rows, int colour, char *out) {
  out += sprintf(out, "#%d", colour);
  for (size_t x = 0, run; x < width; x += run) {
    char column = column_of(band, x, rows, colour);
    for (run = 1; x + run < width && column_of(band, x + run, rows, colour) == column;) run++;
    if (run >= SHORTEST_RUN)
      out += sprintf(out, "!%zu%c", run, column);
    else
      out = (char *)memset(out, column, run) + run;
  }
  *out++ = '$';
  return out;
}

size_t mr_write_sixel(mr_image image, uint8_t *band, char *out) {
  char *at = out + sprintf(out, "\033P0;1q\"1;1;%zu;%zu", image.width, image.height);
  for (int colour = 0; colour < COLOURS; colour++)
    at += sprintf(at, "#%d;2;%d;%d;%d", colour, colour / BLUES / GREENS * 100 / (REDS - 1),
                  colour / BLUES % GREENS * 100 / (GREENS - 1), colour % BLUES * 100 / (BLUES - 1));
  for (size_t top = 0; top < image.height; top += BAND) {
    size_t rows = mr_min(BAND, image.height - top);
    bool used[COLOURS] = {0};
    for (size_t row = 0; row < rows; row++)
      for (size_t x = 0; x < image.width; x++) {
        band[x * BAND + row] = colour_at(image, x, top + row);
        used[band[x * BAND + row]] = true;
      }
    for (int colour = 0; colour < COLOURS; colour++)
      if (used[colour]) at = write_colour(band, image.width, rows, colour, at);
    if (top + BAND < image.height) *at++ = '-';
  }
  return (size_t)(at - out) + (size_t)sprintf(at, "\033\\");
}
