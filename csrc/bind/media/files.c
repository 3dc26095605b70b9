/* Reading many files at once, where one's failure is a result and not an error. */
#include "base/parallel.h"
#include "bind/media/media.h"
#include "media/grab.h"
#include "media/subtitles.h"

typedef struct {
  const char *path;
  mr_moment moment;
  size_t size; /* of the picture to grab; 0 to probe */
  mr_media_info info;
  mr_image image;
  char *problem;
} request;

static void release_request(void *item) {
  request *file = item;
  free(file->info.tracks);
  free(file->image.rgb);
  free(file->problem);
}

static mr_status read_file(request *file) {
  MR_SCOPED_INPUT input = {0};
  mr_source source = {.path = file->path};
  if (file->size) {
    MR_TRY(mr_open_input(source, &input));
    return mr_grab(&input, file->moment, file->size, &file->image);
  }
  MR_TRY(mr_examine_input(source, &input));
  return mr_describe_input(&input, &file->info);
}

static mr_status serve_request(void *context, size_t index, size_t worker) {
  (void)worker;
  request *file = (request *)context + index;
  mr_status status = read_file(file);
  if (status == MR_OK || status == MR_EINTERRUPTED) return status;
  file->info.kind = MR_KIND_OTHER;
  file->problem = strdup(mr_message());
  return file->problem ? MR_OK : mr_out_of_memory();
}

static request *push_requests(lua_State *L, size_t *count) {
  luaL_checktype(L, 1, LUA_TTABLE);
  *count = lua_rawlen(L, 1);
  request *files = mr_push_results(L, *count, sizeof *files, release_request);
  for (size_t i = 0; i < *count; i++) files[i].path = mr_path_at(L, 1, i);
  return files;
}

static int l_probe(lua_State *L) {
  size_t count;
  request *files = push_requests(L, &count);
  mr_raise_unless_ok(L, mr_parallel_for(count, serve_request, files));
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) {
    lua_newtable(L);
    mr_set_info(L, &files[i].info);
    if (files[i].problem) mr_set_string(L, "problem", files[i].problem);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static mr_moment moment_at(lua_State *L, int list, size_t index) {
  lua_rawgeti(L, list, (lua_Integer)index + 1);
  int item = lua_gettop(L);
  double seconds = mr_number_field(L, item, "time", -1, 0, 1e9);
  double fraction = mr_number_field(L, item, "at", 0.5, 0, 1);
  lua_pop(L, 1);
  return seconds >= 0 ? (mr_moment){seconds, true} : (mr_moment){fraction, false};
}

static int l_frames(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  size_t size = mr_check_size(L, 3, 1, MR_MAX_IMAGE_SIDE), count;
  request *files = push_requests(L, &count);
  for (size_t i = 0; i < count; i++) {
    files[i].size = size;
    files[i].moment = moment_at(L, 2, i);
  }
  mr_raise_unless_ok(L, mr_parallel_for(count, serve_request, files));
  lua_newtable(L);
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) {
    if (files[i].problem) {
      lua_pushstring(L, files[i].problem);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
      lua_pushboolean(L, false);
    } else {
      mr_push_image_copy(L, files[i].image);
      mr_free_image(&files[i].image);
    }
    lua_rawseti(L, -3, (lua_Integer)i + 1);
  }
  return 2;
}

static void release_cues(void *cues) { mr_free_cues(cues); }

static int l_subtitles(lua_State *L) {
  mr_source source = {.path = mr_check_path(L, 1)};
  size_t stream = mr_check_size(L, 2, 1, INT_MAX) - 1;
  mr_cues *cues = mr_push_results(L, 1, sizeof *cues, release_cues);
  mr_raise_unless_ok(L, mr_read_subtitles(source, stream, cues));
  lua_newtable(L);
  for (size_t i = 0; i < cues->count; i++) {
    lua_newtable(L);
    mr_set_number(L, "start", cues->items[i].start);
    mr_set_number(L, "stop", cues->items[i].stop);
    mr_set_string(L, "text", cues->items[i].event);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

void mr_open_media_files(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"probe", l_probe}, {"frames", l_frames}, {"subtitles", l_subtitles}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
