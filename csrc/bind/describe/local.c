#include "describe/local.h"

#include "bind/describe/describe.h"

/* Rounding noise must never be normalised into a descriptor. */
static const double LEAST_CONTRAST = 1e-3;

static mr_dense_grid check_grid(lua_State *L, int arg) {
  mr_dense_grid grid = {.step = mr_size_field(L, arg, "step", 6, 1, MR_MAX_IMAGE_SIDE),
                        .smoothing = (float)mr_number_field(L, arg, "smoothing", 0, 0, 0.25)};
  if (lua_getfield(L, arg, "cells") == LUA_TTABLE) grid.scale_count = lua_rawlen(L, -1);
  if (grid.scale_count < 1 || grid.scale_count > MR_MOST_SCALES)
    mr_raise(L, "cells must list 1 to %d sizes", MR_MOST_SCALES);
  for (size_t s = 0; s < grid.scale_count; s++) {
    lua_rawgeti(L, -1, (lua_Integer)s + 1);
    grid.cells[s] = (size_t)lua_tointeger(L, -1);
    if (grid.cells[s] < 2 || grid.cells[s] > MR_LARGEST_CELL)
      mr_raise(L, "a cell is 2 to %d whole pixels wide", MR_LARGEST_CELL);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return grid;
}

static mr_local_request check_request(lua_State *L, int arg) {
  luaL_checktype(L, arg, LUA_TTABLE);
  return (mr_local_request){
      .descriptor = &mr_local_descriptors[mr_choice_field(L, arg, "descriptor", 0, mr_local_names)],
      .contrast = (float)mr_number_field(L, arg, "contrast", LEAST_CONTRAST, LEAST_CONTRAST, 255),
      .grid = check_grid(L, arg),
  };
}

/* Sets owner[field][index] to a new matrix, where the owner is on top of the stack. */
static mr_matrix add_matrix(lua_State *L, const char *field, size_t index, mr_type type,
                            size_t rows, size_t cols) {
  luaL_getsubtable(L, -1, field);
  mr_matrix matrix = mr_push_matrix(L, type, rows, cols);
  lua_rawseti(L, -2, (lua_Integer)index + 1);
  lua_pop(L, 1);
  return matrix;
}

static int l_local_descriptors(lua_State *L) {
  size_t image_count;
  luaL_checktype(L, 2, LUA_TTABLE);
  const mr_image *images = mr_check_images(L, 1, &image_count);
  size_t request_count = lua_rawlen(L, 2);
  mr_local_request *requests = mr_push_scratch(L, request_count, sizeof *requests);
  mr_local_result *results = mr_push_scratch(L, request_count * image_count, sizeof *results);
  lua_newtable(L);
  for (size_t r = 0; r < request_count; r++) {
    lua_rawgeti(L, 2, (lua_Integer)r + 1);
    requests[r] = check_request(L, lua_gettop(L));
    lua_pop(L, 1);
    lua_newtable(L);
    for (size_t i = 0; i < image_count; i++) {
      size_t rows = mr_local_capacity(&requests[r], images[i]);
      mr_local_result *result = &results[i * request_count + r];
      result->descriptors =
          add_matrix(L, "descriptors", i, MR_U8, rows, mr_local_size(requests[r].descriptor));
      result->points = add_matrix(L, "points", i, MR_F32, rows, MR_POINT_COLUMNS);
    }
    lua_rawseti(L, -2, (lua_Integer)r + 1);
  }
  mr_raise_unless_ok(L, mr_describe_local(images, image_count, requests, request_count, results));
  return 1;
}

void mr_open_local_descriptors(lua_State *L) {
  lua_pushcfunction(L, l_local_descriptors);
  lua_setfield(L, -2, "local_descriptors");
}
