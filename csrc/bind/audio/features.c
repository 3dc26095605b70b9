/* Features of samples in memory, and of spans of files. */
#include <math.h>
#include <string.h>

#include "audio/listen.h"
#include "audio/plp.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "bind/audio/audio.h"

enum { MOST_PARTS = 1 << 16, MOST_CONTEXT = 101 };

/* Beyond this, squares of spectra would overflow. */
static const float LOUDEST = 1e9F;

static int push_frames(lua_State *L, mr_status (*compute)(const float *, size_t, mr_matrix),
                       size_t dims) {
  mr_matrix sound = mr_check_matrix_as(L, 1, MR_F32);
  if (sound.rows > 1 && sound.cols > 1)
    mr_raise(L, "the samples must be one row or one column, not %zu x %zu", sound.rows, sound.cols);
  const float *samples = sound.data;
  size_t count = sound.rows * sound.cols;
  int unusable = 0;
#pragma omp simd reduction(| : unusable)
  for (size_t i = 0; i < count; i++) unusable |= !(fabsf(samples[i]) <= LOUDEST);
  if (unusable) mr_raise(L, "the samples must be finite, and nominally from -1 to 1");
  mr_matrix out = mr_push_matrix(L, MR_F32, mr_frame_count(count), dims);
  mr_raise_unless_ok(L, compute(samples, count, out));
  return 1;
}

static int l_frames(lua_State *L) { return push_frames(L, mr_frame_features, MR_FRAME_FEATURES); }
static int l_plp(lua_State *L) { return push_frames(L, mr_plp, MR_PLP_DIMS); }

static int l_contexts(lua_State *L) {
  mr_matrix frames = mr_check_matrix_of(L, 1, MR_F32);
  size_t width = mr_check_size(L, 3, 1, MOST_CONTEXT), step = mr_check_size(L, 4, 1, MOST_CONTEXT);
  size_t count, bytes = mr_row_bytes(frames), reach = width / 2 * step;
  const int32_t *centres = mr_check_indices(L, 2, frames.rows, &count);
  mr_matrix out = mr_push_matrix(L, MR_F32, count, width * frames.cols);
  for (size_t row = 0; row < count; row++)
    for (size_t i = 0; i < width; i++) {
      size_t source = mr_max((size_t)centres[row] - 1 + i * step, reach) - reach;
      memcpy((char *)mr_row(out, row) + i * bytes, mr_row(frames, mr_min(source, frames.rows - 1)),
             bytes);
    }
  return 1;
}

typedef struct {
  mr_listening job;
  char problem[MR_MESSAGE_SIZE];
} hearing;

/* A file that cannot be heard has a problem and no rows, and the others go on. */
static mr_status hear_file(void *context, size_t index, size_t worker) {
  (void)worker;
  hearing *file = (hearing *)context + index;
  mr_status status = mr_listen(&file->job);
  if (status != MR_EDATA && status != MR_ESYSTEM) return status;
  snprintf(file->problem, sizeof file->problem, "%s", mr_message());
  memset(file->job.energies, 0, file->job.rows.rows * sizeof(float));
  return MR_OK;
}

static size_t check_files(lua_State *L, hearing *files, const mr_matrix *spans, size_t count) {
  size_t total = 0;
  for (size_t i = 0; i < count; i++) {
    if (spans[i].type != MR_F64 || spans[i].cols != 2)
      mr_raise(L, "spans must be f64 rows of a start and a stop");
    mr_require_finite(L, spans[i], "the spans");
    if (lua_rawgeti(L, 1, (lua_Integer)i + 1) != LUA_TSTRING) mr_raise(L, "each file needs a path");
    files[i] = (hearing){.job = {.path = mr_check_path(L, lua_gettop(L)), .spans = spans[i]}};
    lua_pop(L, 1);
    total += spans[i].rows;
  }
  return total;
}

static int l_listen(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t parts = mr_check_size(L, 3, 0, MOST_PARTS), each = mr_max(parts, 1), count;
  const mr_matrix *spans = mr_check_matrices(L, 2, &count);
  hearing *files = mr_push_scratch(L, count, sizeof *files);
  size_t total = check_files(L, files, spans, count) * each;
  float *energies = mr_push_scratch(L, total, sizeof *energies);
  mr_matrix rows = mr_push_matrix(L, MR_F32, total, parts ? MR_WINDOW_DIMS : MR_SUMMARY_DIMS);
  int32_t *owners = mr_push_matrix(L, MR_I32, total, 1).data;
  for (size_t i = 0, first = 0; i < count; first += spans[i++].rows * each) {
    files[i].job.parts = parts;
    files[i].job.rows = mr_slice(rows, first, spans[i].rows * each);
    files[i].job.energies = energies + first;
  }
  mr_raise_unless_ok(L, mr_parallel_for(count, hear_file, files));
  for (size_t row = 0; row < total; row++)
    owners[row] = energies[row] > 0 ? (int32_t)(row / each + 1) : 0;
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) {
    if (!files[i].problem[0]) continue;
    lua_pushstring(L, files[i].problem);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 3;
}

void mr_open_audio_features(lua_State *L) {
  static const luaL_Reg functions[] = {{"frames", l_frames},
                                       {"plp", l_plp},
                                       {"contexts", l_contexts},
                                       {"listen", l_listen},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
  lua_pushinteger(L, MR_WINDOW_DIMS);
  lua_setfield(L, -2, "WINDOW_DIMS");
}
