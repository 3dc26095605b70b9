/* Images to and from bytes. */
#include "bind/media/media.h"
#include "media/grab.h"
#include "media/jpeg.h"
#include "media/png.h"
#include "media/resize.h"

static void release_bytes(void *bytes) { free(((mr_bytes *)bytes)->data); }
static void release_image(void *image) { mr_free_image(image); }

static int l_jpeg(lua_State *L) {
  mr_image image = mr_check_image(L, 1);
  size_t size = mr_check_size(L, 2, 1, MR_MAX_IMAGE_SIDE), quality = mr_check_size(L, 3, 1, 100);
  mr_bytes *bytes = mr_push_results(L, 1, sizeof *bytes, release_bytes);
  mr_raise_unless_ok(L, mr_encode_jpeg(image, size, (int)quality, bytes));
  lua_pushlstring(L, (const char *)bytes->data, bytes->size);
  return 1;
}

static int l_png(lua_State *L) {
  mr_image image = mr_check_image(L, 1);
  mr_bytes *bytes = mr_push_results(L, 1, sizeof *bytes, release_bytes);
  mr_raise_unless_ok(L, mr_encode_png(image, bytes));
  lua_pushlstring(L, (const char *)bytes->data, bytes->size);
  return 1;
}

static mr_status decode(mr_bytes bytes, size_t size, mr_image *out) {
  MR_SCOPED_INPUT input = {0};
  MR_TRY(mr_open_input((mr_source){.path = "the image data", .memory = bytes}, &input));
  return mr_grab(&input, (mr_moment){0}, size, out);
}

static int l_decode(lua_State *L) {
  mr_bytes bytes;
  bytes.data = (uint8_t *)luaL_checklstring(L, 1, &bytes.size);
  size_t size = mr_check_size(L, 2, 1, MR_MAX_IMAGE_SIDE);
  mr_image *image = mr_push_results(L, 1, sizeof *image, release_image);
  mr_raise_unless_ok(L, decode(bytes, size, image));
  mr_push_image_copy(L, *image);
  return 1;
}

static int l_resize(lua_State *L) {
  mr_image image = mr_check_image(L, 1);
  size_t width = mr_check_size(L, 2, 1, MR_MAX_IMAGE_SIDE);
  size_t height = mr_check_size(L, 3, 1, MR_MAX_IMAGE_SIDE);
  mr_raise_unless_ok(L, mr_resize(image, mr_push_image(L, width, height)));
  return 1;
}

void mr_open_images(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"jpeg", l_jpeg}, {"png", l_png}, {"decode", l_decode}, {"resize", l_resize}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
