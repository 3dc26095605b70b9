/* The Image type. */
#include "bind/common/bind.h"

mr_image mr_push_image(lua_State *L, size_t width, size_t height) {
  if (width < 1 || height < 1 || width > MR_MAX_IMAGE_SIDE || height > MR_MAX_IMAGE_SIDE)
    mr_raise(L, "an image is 1 to %d pixels a side, not %zux%zu", MR_MAX_IMAGE_SIDE, width, height);
  void *pixels;
  mr_image *image = mr_push_with_payload(L, sizeof *image, width * height, 3, &pixels);
  *image = (mr_image){pixels, width, height};
  luaL_setmetatable(L, MR_IMAGE);
  return *image;
}

mr_image mr_check_image(lua_State *L, int arg) {
  return *(mr_image *)luaL_checkudata(L, arg, MR_IMAGE);
}

mr_image *mr_check_images(lua_State *L, int arg, size_t *count) {
  return mr_check_list_of(L, arg, MR_IMAGE, sizeof(mr_image), count);
}

static int l_size(lua_State *L) {
  mr_image image = mr_check_image(L, 1);
  lua_pushinteger(L, (lua_Integer)image.width);
  lua_pushinteger(L, (lua_Integer)image.height);
  return 2;
}

static int l_pixel(lua_State *L) {
  mr_image image = mr_check_image(L, 1);
  size_t x = mr_check_size(L, 2, 1, image.width) - 1, y = mr_check_size(L, 3, 1, image.height) - 1;
  for (size_t channel = 0; channel < 3; channel++)
    lua_pushinteger(L, image.rgb[(y * image.width + x) * 3 + channel]);
  return 3;
}

static int l_matrix(lua_State *L) {
  mr_image image = mr_check_image(L, 1);
  mr_push_view(L, (mr_matrix){image.rgb, image.height, image.width * 3, MR_U8}, 1);
  return 1;
}

static int l_tostring(lua_State *L) {
  mr_image image = mr_check_image(L, 1);
  lua_pushfstring(L, "Image %Ix%I", (lua_Integer)image.width, (lua_Integer)image.height);
  return 1;
}

const luaL_Reg mr_image_methods[] = {{"size", l_size},
                                     {"pixel", l_pixel},
                                     {"matrix", l_matrix},
                                     {"__tostring", l_tostring},
                                     {NULL, NULL}};
