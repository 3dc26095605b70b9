#include "describe/local/batch.h"

#include "bind/describe/describe.h"

/* Rounding noise must never be normalised into a descriptor. */
static const double LEAST_CONTRAST = 1e-3;

enum { MOST_BYTES = 1 << 30 };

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

static mr_harris_options check_harris(lua_State *L, int arg) {
  return (mr_harris_options){
      .limit = mr_size_field(L, arg, "limit", 1000, 1, 1000000),
      .threshold = (float)mr_number_field(L, arg, "threshold", 1, LEAST_CONTRAST, 255),
      .oriented = mr_boolean_field(L, arg, "oriented", false)};
}

/* The request's table keeps the matrix alive. */
static mr_matrix check_points(lua_State *L, int arg) {
  lua_pushliteral(L, "points");
  lua_rawget(L, arg);
  const mr_matrix *found = luaL_testudata(L, -1, MR_MATRIX);
  if (!found || found->type != MR_F32 || found->cols != MR_POINT_COLUMNS)
    mr_raise(L, "points need four f32 columns: x, y, scale and angle");
  lua_pop(L, 1);
  return *found;
}

static mr_local_request check_request(lua_State *L, int arg) {
  static const char *const samplers[] = {"dense", "harris-laplace", "given", NULL};
  if (!lua_istable(L, arg) || lua_getmetatable(L, arg)) mr_raise(L, "a request is a plain table");
  int descriptor = mr_choice_field(L, arg, "descriptor", -1, mr_local_names);
  mr_local_request request = {
      .descriptor = descriptor < 0 ? NULL : &mr_local_descriptors[descriptor],
      .contrast = (float)mr_number_field(L, arg, "contrast", LEAST_CONTRAST, LEAST_CONTRAST, 255),
      .sampler = mr_choice_field(L, arg, "sampler", MR_DENSE, samplers),
  };
  if (!request.descriptor && request.sampler != MR_HARRIS_LAPLACE)
    mr_raise(L, "a descriptor is required");
  if (request.descriptor && request.descriptor->surf && request.sampler != MR_DENSE)
    mr_raise(L, "surf is only sampled densely");
  if (request.sampler == MR_DENSE) request.grid = check_grid(L, arg);
  if (request.sampler == MR_HARRIS_LAPLACE) request.harris = check_harris(L, arg);
  if (request.sampler == MR_GIVEN_POINTS) request.points = check_points(L, arg);
  return request;
}

/* Pushes a matrix into the list at `owners`, which keeps it alive. */
static mr_matrix own_matrix(lua_State *L, int owners, mr_type type, size_t rows, size_t cols) {
  mr_matrix matrix = mr_push_matrix(L, type, rows, cols);
  lua_rawseti(L, owners, (lua_Integer)lua_rawlen(L, owners) + 1);
  return matrix;
}

/* Appends the filled rows of owners[owner] to the list `field` of the table on top. */
static void append_view(lua_State *L, const char *field, mr_matrix filled, int owners,
                        size_t owner) {
  lua_getfield(L, -1, field);
  lua_rawgeti(L, owners, (lua_Integer)owner);
  mr_push_view(L, filled, lua_gettop(L));
  lua_rawseti(L, -3, (lua_Integer)lua_rawlen(L, -3) + 1);
  lua_pop(L, 2);
}

static int l_local_descriptors(lua_State *L) {
  size_t image_count;
  luaL_checktype(L, 2, LUA_TTABLE);
  const mr_image *images = mr_check_describable(L, 1, &image_count);
  size_t request_count = lua_rawlen(L, 2), result_count = request_count * image_count;
  mr_local_request *requests = mr_push_scratch(L, request_count, sizeof *requests);
  for (size_t r = 0; r < request_count; r++) {
    lua_rawgeti(L, 2, (lua_Integer)r + 1);
    requests[r] = check_request(L, lua_gettop(L));
    lua_pop(L, 1);
  }
  mr_local_result *results = mr_push_scratch(L, result_count, sizeof *results);
  lua_newtable(L);
  int owners = lua_gettop(L);
  for (size_t i = 0; i < result_count; i++) {
    const mr_local_request *request = &requests[i % request_count];
    size_t rows = mr_local_capacity(request, images[i / request_count]);
    size_t size = request->descriptor ? mr_local_size(request->descriptor) : 0;
    if (rows * size > MOST_BYTES)
      mr_raise(L,
               "%zu descriptors of one image take over 1 GiB; use a larger step, fewer scales or a "
               "smaller image",
               rows);
    results[i].descriptors = own_matrix(L, owners, MR_U8, rows, size);
    results[i].points = own_matrix(L, owners, MR_F32, rows, MR_POINT_COLUMNS);
  }
  mr_raise_unless_ok(L, mr_describe_local(images, image_count, requests, request_count, results));
  lua_newtable(L);
  for (size_t r = 0; r < request_count; r++) {
    lua_newtable(L);
    lua_newtable(L);
    lua_setfield(L, -2, "descriptors");
    lua_newtable(L);
    lua_setfield(L, -2, "points");
    for (size_t i = r; i < result_count; i += request_count) {
      append_view(L, "descriptors", results[i].descriptors, owners, 2 * i + 1);
      append_view(L, "points", results[i].points, owners, 2 * i + 2);
    }
    lua_rawseti(L, -2, (lua_Integer)r + 1);
  }
  return 1;
}

void mr_open_local_descriptors(lua_State *L) {
  lua_pushcfunction(L, l_local_descriptors);
  lua_setfield(L, -2, "local_descriptors");
}
