#include "media/picture.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

mr_status mr_new_image(mr_extent extent, mr_image *out) {
  /* Vector code in libswscale writes a little past the last row. */
  uint8_t *rgb = mr_allocate(extent.width * extent.height + MR_ALIGNMENT, 3);
  *out = (mr_image){rgb, extent.width, extent.height};
  return rgb ? MR_OK : mr_out_of_memory();
}

mr_status mr_copy_bytes(const void *data, size_t size, mr_bytes *out) {
  *out = (mr_bytes){malloc(size), size};
  if (!out->data) return mr_out_of_memory();
  memcpy(out->data, data, size);
  return MR_OK;
}

void mr_free_image(mr_image *image) { free(mr_take_image(image).rgb); }

mr_image mr_take_image(mr_image *image) {
  mr_image taken = *image;
  *image = (mr_image){0};
  return taken;
}

mr_extent mr_fit(mr_extent extent, size_t size) {
  size_t longest = mr_max(extent.width, extent.height);
  if (longest <= size) return extent;
  return (mr_extent){mr_max(1, (extent.width * size + longest / 2) / longest),
                     mr_max(1, (extent.height * size + longest / 2) / longest)};
}

mr_orientation mr_exif_orientation(long tag) {
  if (tag < 1 || tag > 8) tag = 1;
  return (mr_orientation){.transpose = tag >= 5,
                          .mirror_x = tag == 2 || tag == 3 || tag == 6 || tag == 7,
                          .mirror_y = tag == 3 || tag == 4 || tag == 7 || tag == 8};
}

mr_extent mr_oriented_extent(mr_extent extent, mr_orientation orientation) {
  return orientation.transpose ? (mr_extent){extent.height, extent.width} : extent;
}

mr_status mr_orient(mr_image *image, mr_orientation orientation) {
  if (!orientation.transpose && !orientation.mirror_x && !orientation.mirror_y) return MR_OK;
  mr_image upright;
  mr_extent stored = {image->width, image->height};
  MR_TRY(mr_new_image(mr_oriented_extent(stored, orientation), &upright));
  for (size_t y = 0; y < upright.height; y++)
    for (size_t x = 0; x < upright.width; x++) {
      size_t u = orientation.mirror_x ? upright.width - 1 - x : x;
      size_t v = orientation.mirror_y ? upright.height - 1 - y : y;
      size_t from = orientation.transpose ? u * stored.width + v : v * stored.width + u;
      memcpy(upright.rgb + (y * upright.width + x) * 3, image->rgb + from * 3, 3);
    }
  mr_free_image(image);
  *image = upright;
  return MR_OK;
}
