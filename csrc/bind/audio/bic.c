/* Change detection and speaker distances. */
#include "audio/changes.h"

#include <math.h>
#include <string.h>

#include "bind/audio/audio.h"

enum { MOST_FRAMES = 100000, SHORTEST_PART = 40 };

static mr_matrix check_frames(lua_State *L, int arg) {
  mr_matrix frames = mr_check_matrix_as(L, arg, MR_F32);
  if (frames.cols > MR_BIC_MOST_DIMS)
    mr_raise(L, "frames may have at most %d values, not %zu", MR_BIC_MOST_DIMS, frames.cols);
  mr_require_finite(L, frames, "the frames");
  return frames;
}

static int l_changes(lua_State *L) {
  mr_matrix frames = check_frames(L, 1);
  if (frames.rows > MOST_FRAMES) mr_raise(L, "give at most %d frames at a time", MOST_FRAMES);
  mr_matrix levels = mr_check_matrix_as(L, 2, MR_F32);
  if (levels.rows * levels.cols != frames.rows) mr_raise(L, "each frame needs a level");
  mr_change_options options = {.penalty = fabs(mr_check_finite(L, 3)),
                               .shortest = mr_check_size(L, 4, SHORTEST_PART, MOST_FRAMES)};
  int32_t *changes = mr_push_scratch(L, frames.rows / options.shortest + 1, sizeof *changes);
  size_t count;
  mr_raise_unless_ok(L, mr_find_changes(frames, levels.data, options, changes, &count));
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushinteger(L, changes[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

/* Moments are one f64 row, whose length tells how many values a frame has. */
static const double *check_moments(lua_State *L, int arg, size_t dims) {
  mr_matrix moments = mr_check_matrix_of(L, arg, MR_F64);
  if (moments.rows != 1 || moments.cols != mr_moment_count(dims))
    mr_raise(L, "expected the moments of frames of %zu values", dims);
  return moments.data;
}

static int l_moments(lua_State *L) {
  mr_matrix frames = check_frames(L, 1);
  const double *earlier = lua_isnoneornil(L, 2) ? NULL : check_moments(L, 2, frames.cols);
  mr_matrix out = mr_push_matrix(L, MR_F64, 1, mr_moment_count(frames.cols));
  for (size_t k = 0; k < out.cols; k++) ((double *)out.data)[k] = earlier ? earlier[k] : 0;
  mr_add_moments(frames, out.data);
  return 1;
}

static int l_bic_distance(lua_State *L) {
  size_t length = mr_check_matrix(L, 1).cols, dims = 1;
  while (dims < MR_BIC_MOST_DIMS && mr_moment_count(dims) < length) dims++;
  const double *a = check_moments(L, 1, dims), *b = check_moments(L, 2, dims);
  lua_pushnumber(L, mr_bic_distance(a, b, dims, mr_check_finite(L, 3)));
  return 1;
}

void mr_open_bic(lua_State *L) {
  static const luaL_Reg functions[] = {{"changes", l_changes},
                                       {"moments", l_moments},
                                       {"bic_distance", l_bic_distance},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
