#include "concepts/colour.h"

#include <math.h>

enum { TERMS = 3, COLUMNS = TERMS + 2 };

static const double TINT_SHARE = 0.1;

double mr_colourfulness(mr_image image) {
  /* Mean products of 1, Y, Y^2, Cb and Cr. */
  double moments[COLUMNS][COLUMNS] = {{0}};
  size_t pixels = image.width * image.height;
  for (const uint8_t *rgb = image.rgb; rgb < image.rgb + 3 * pixels; rgb += 3) {
    double luma = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2], y = luma / 128 - 1;
    double values[COLUMNS] = {1, y, y * y, 0.564 * (rgb[2] - luma), 0.713 * (rgb[0] - luma)};
    for (size_t i = 0; i < COLUMNS; i++)
      for (size_t j = i; j < COLUMNS; j++) moments[i][j] += values[i] * values[j];
  }
  double total = moments[TERMS][TERMS] + moments[TERMS + 1][TERMS + 1];

  /* Eliminating the terms leaves the squared residuals of the least-squares fit. */
  for (size_t k = 0; k < TERMS; k++) {
    if (moments[k][k] <= 1e-9 * (double)pixels) continue;
    for (size_t i = k + 1; i < COLUMNS; i++)
      for (size_t j = i; j < COLUMNS; j++)
        moments[i][j] -= moments[k][i] * moments[k][j] / moments[k][k];
  }
  double residual = fmax(moments[TERMS][TERMS] + moments[TERMS + 1][TERMS + 1], 0);
  double tint = fmax(total - residual, 0);
  return sqrt((residual + TINT_SHARE * TINT_SHARE * tint) / (double)pixels);
}
