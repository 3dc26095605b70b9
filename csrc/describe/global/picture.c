#include "describe/global/picture.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "describe/global/loops.h"

enum { BORDER = MR_CORRELOGRAM_RADIUS, NO_BIN = 255 };

static mr_status new_bytes(size_t width, size_t height, mr_bytes *out) {
  size_t stride = mr_round_up(width, MR_BYTE_BLOCK) + 2 * BORDER, rows = height + 2 * BORDER;
  uint8_t *memory = mr_allocate(rows, stride);
  if (!memory) return mr_out_of_memory();
  memset(memory, NO_BIN, rows * stride);
  *out = (mr_bytes){memory, memory + BORDER * (stride + 1), width, height, (ptrdiff_t)stride};
  return MR_OK;
}

static void repeat_edge(mr_bytes bytes) {
  for (size_t y = 0; y < bytes.height; y++) {
    uint8_t *row = mr_bytes_row(bytes, y);
    row[-1] = row[0];
    row[bytes.width] = row[bytes.width - 1];
  }
  uint8_t *top = bytes.first - 1, *bottom = mr_bytes_row(bytes, bytes.height - 1) - 1;
  memcpy(top - bytes.stride, top, bytes.width + 2);
  memcpy(bottom + bytes.stride, bottom, bytes.width + 2);
}

static mr_status convert(mr_image image, void (*loop)(const uint8_t *, size_t, uint8_t *),
                         mr_bytes *out) {
  MR_TRY(new_bytes(image.width, image.height, out));
  for (size_t y = 0; y < image.height; y++)
    loop(image.rgb + 3 * y * image.width, image.width, mr_bytes_row(*out, y));
  return MR_OK;
}

static mr_status halve(mr_bytes from, mr_bytes *out) {
  size_t width = (from.width + 1) / 2;
  MR_TRY(new_bytes(width, (from.height + 1) / 2, out));
  for (size_t y = 0; y < out->height; y++) {
    const uint8_t *upper = mr_bytes_row(from, 2 * y), *lower = upper + from.stride;
    uint8_t *row = mr_bytes_row(*out, y);
    for (size_t x = 0; x < width; x++)
      row[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4;
  }
  return MR_OK;
}

mr_status mr_get_luma(mr_picture *picture, size_t octave, mr_bytes *out) {
  mr_bytes *luma = &picture->luma[octave];
  if (!luma->memory) {
    if (octave == 0) {
      MR_TRY(convert(picture->image, mr_pick_global_loops()->luma, luma));
    } else {
      MR_TRY(mr_get_luma(picture, octave - 1, out));
      MR_TRY(halve(*out, luma));
    }
    repeat_edge(*luma);
  }
  *out = *luma;
  return MR_OK;
}

mr_status mr_get_grey(mr_picture *picture, size_t octave, mr_plane *out) {
  mr_plane *grey = &picture->grey[octave];
  if (!grey->data) {
    mr_bytes luma;
    MR_TRY(mr_get_luma(picture, octave, &luma));
    MR_TRY(mr_new_plane(luma.width, luma.height, grey));
    for (size_t y = 0; y < luma.height; y++) {
      float *row = mr_plane_row(*grey, y);
      for (size_t x = 0; x < luma.width; x++) row[x] = mr_bytes_row(luma, y)[x];
    }
  }
  *out = *grey;
  return MR_OK;
}

mr_status mr_get_hsv(mr_picture *picture, mr_bytes *out) {
  if (!picture->hsv.memory)
    MR_TRY(convert(picture->image, mr_pick_global_loops()->hsv_bins, &picture->hsv));
  *out = picture->hsv;
  return MR_OK;
}

static float linear_light[256];

static void undo_srgb_curve(void) {
  for (int level = 0; level < 256; level++) {
    double value = level / 255.0;
    linear_light[level] =
        (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
  }
}

mr_status mr_need_lab(mr_picture *picture) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (picture->lab[2].data) return MR_OK;
  pthread_once(&once, undo_srgb_curve);
  mr_image image = picture->image;
  for (size_t c = 0; c < 3; c++) MR_TRY(mr_new_plane(image.width, image.height, &picture->lab[c]));
  for (size_t y = 0; y < image.height; y++) {
    const uint8_t *rgb = image.rgb + 3 * y * image.width;
    float *rows[3];
    for (size_t c = 0; c < 3; c++) rows[c] = mr_plane_row(picture->lab[c], y);
    for (size_t x = 0; x < image.width; x++)
      for (size_t c = 0; c < 3; c++) rows[c][x] = linear_light[rgb[3 * x + c]];
    mr_pick_global_loops()->lab(rows[0], rows[1], rows[2], image.width);
  }
  return MR_OK;
}

void mr_free_picture(mr_picture *picture) {
  for (size_t octave = 0; octave < MR_PYRAMID_OCTAVES; octave++) {
    free(picture->luma[octave].memory);
    mr_free_plane(&picture->grey[octave]);
  }
  free(picture->hsv.memory);
  for (size_t c = 0; c < 3; c++) mr_free_plane(&picture->lab[c]);
}
