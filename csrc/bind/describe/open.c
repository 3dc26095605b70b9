#include "bind/describe/describe.h"

/* Working memory is some 100 bytes a pixel. */
enum { MOST_PIXELS = 4096 * 4096 };

const mr_image *mr_check_describable(lua_State *L, int arg, size_t *count) {
  const mr_image *images = mr_check_images(L, arg, count);
  for (size_t i = 0; i < *count; i++)
    if (images[i].width * images[i].height > MOST_PIXELS)
      mr_raise(L, "an image of %zux%zu is too large to describe; resize it to at most %d pixels",
               images[i].width, images[i].height, MOST_PIXELS);
  return images;
}

int luaopen_moonreel_native_describe(lua_State *L) {
  mr_open_common(L);
  lua_newtable(L);
  mr_open_local_descriptors(L);
  mr_open_global_descriptors(L);
  return 1;
}
