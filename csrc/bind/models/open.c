/* moonreel.native.models: what comes before and after a network. It needs no ONNX Runtime. */
#include <math.h>
#include <string.h>

#include "bind/common/bind.h"
#include "models/outputs.h"
#include "models/pieces.h"
#include "models/pixels.h"

enum { LARGEST_SIDE = 4096 };

static void check_channels(lua_State *L, const char *name, float out[3]) {
  lua_getfield(L, 2, name);
  mr_matrix values = mr_check_matrix_as(L, lua_gettop(L), MR_F32);
  if (values.rows * values.cols != 3) mr_raise(L, "%s must be 3 numbers", name);
  memcpy(out, values.data, 3 * sizeof *out);
}

static int l_preprocess(lua_State *L) {
  static const char *const resamplings[] = {"bicubic", "bilinear", NULL};
  luaL_checktype(L, 2, LUA_TTABLE);
  mr_preprocessing how = {.short_side = mr_size_field(L, 2, "short_side", 0, 0, LARGEST_SIDE),
                          .scaled = {mr_size_field(L, 2, "scaled_width", 0, 0, LARGEST_SIDE),
                                     mr_size_field(L, 2, "scaled_height", 0, 0, LARGEST_SIDE)},
                          .crop = {mr_size_field(L, 2, "width", 1, 1, LARGEST_SIDE),
                                   mr_size_field(L, 2, "height", 1, 1, LARGEST_SIDE)},
                          .resampling =
                              mr_choice_field(L, 2, "resampling", MR_BICUBIC, resamplings),
                          .channels_last = mr_boolean_field(L, 2, "channels_last", false),
                          .blue_first = mr_boolean_field(L, 2, "blue_first", false)};
  check_channels(L, "gain", how.gain);
  check_channels(L, "offset", how.offset);
  size_t count;
  const mr_image *images = mr_check_images(L, 1, &count);
  mr_matrix out = mr_push_matrix(L, MR_F32, count, 3 * how.crop.width * how.crop.height);
  mr_raise_unless_ok(L, mr_preprocess(images, &how, out));
  return 1;
}

static int l_pieces(lua_State *L) {
  size_t size, written;
  const char *text = luaL_checklstring(L, 1, &size);
  char *out = mr_push_scratch(L, size + 1, MR_PIECES_GROWTH);
  mr_raise_unless_ok(L, mr_clip_pieces(text, size, out, &written));
  lua_pushlstring(L, out, written);
  return 1;
}

static int l_unit(lua_State *L) {
  mr_matrix rows = mr_check_matrix_as(L, 1, MR_F32);
  mr_unit_rows(rows, mr_push_matrix(L, MR_F32, rows.rows, rows.cols));
  return 1;
}

static int l_best_cosines(lua_State *L) {
  size_t count, owner_count, shots = mr_check_size(L, 4, 0, INT32_MAX);
  mr_matrix query = mr_check_matrix_as(L, 3, MR_F32);
  luaL_checktype(L, 2, LUA_TTABLE);
  const mr_matrix *parts = mr_check_matrices(L, 1, &count);
  const mr_matrix *owners = mr_check_matrices(L, 2, &owner_count);
  luaL_argcheck(L, owner_count == count, 2, "expected positions for each matrix");
  float *best = mr_push_matrix(L, MR_F32, shots, 1).data;
  for (size_t s = 0; s < shots; s++) best[s] = NAN;
  for (size_t p = 0; p < count; p++) {
    luaL_argcheck(L, parts[p].type == MR_F32 && parts[p].cols == query.rows * query.cols, 1,
                  "expected f32 rows as long as the query");
    luaL_argcheck(L, owners[p].type == MR_I32 && owners[p].rows * owners[p].cols == parts[p].rows,
                  2, "expected an i32 position for each row");
    float *cosines = mr_push_scratch(L, parts[p].rows, sizeof *cosines);
    mr_raise_unless_ok(L, mr_cosines(parts[p], query.data, cosines));
    const int32_t *positions = owners[p].data;
    for (size_t r = 0; r < parts[p].rows; r++)
      if (positions[r] > 0 && (size_t)positions[r] <= shots)
        best[positions[r] - 1] = fmaxf(best[positions[r] - 1], cosines[r]);
    lua_pop(L, 1);
  }
  return 1;
}

static int l_log_odds(lua_State *L) {
  mr_matrix logits = mr_check_matrix_as(L, 1, MR_F32);
  size_t classes = mr_check_size(L, 2, 1, logits.cols);
  size_t first_rival = mr_check_size(L, 3, 1, logits.cols) - 1;
  mr_matrix out = mr_push_matrix(L, MR_F32, logits.rows, classes);
  mr_raise_unless_ok(L, mr_log_odds(logits, first_rival, out));
  return 1;
}

int luaopen_moonreel_native_models(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"preprocess", l_preprocess},     {"pieces", l_pieces},     {"unit", l_unit},
      {"best_cosines", l_best_cosines}, {"log_odds", l_log_odds}, {NULL, NULL}};
  mr_open_common(L);
  luaL_newlib(L, functions);
  return 1;
}
