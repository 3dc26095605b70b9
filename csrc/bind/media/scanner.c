/* The Scanner type. Its user value keeps alive all that the background threads read. */
#include "media/scanner.h"
#include "bind/media/media.h"
#include "media/match.h"

#define SCANNER "moonreel.Scanner"

enum { LARGEST_SIZE = 4096 };

typedef struct {
  mr_scanner *scanner;
  mr_scan_options options;
  mr_event event;
} handle;

/* Moves the top value into the list at `anchors`. */
static void anchor(lua_State *L, int anchors) {
  lua_rawseti(L, anchors, (lua_Integer)lua_rawlen(L, anchors) + 1);
}

/* Reads the matrix on top of the stack, which it replaces. A row is a shot's start, stop and key,
 * each a value followed by 1 if that is in seconds. */
static void read_shots(lua_State *L, mr_scan_job *job) {
  mr_matrix given = mr_check_matrix_of(L, lua_gettop(L), MR_F64);
  if (given.cols != 6) mr_raise(L, "%s: a shot is a row of 6 numbers", job->path);
  mr_given_shot *shots = mr_push_scratch(L, given.rows, sizeof *shots);
  for (size_t i = 0; i < given.rows; i++) {
    const double *row = mr_row(given, i);
    shots[i] = (mr_given_shot){{row[0], row[1] != 0}, {row[2], row[3] != 0}, {row[4], row[5] != 0}};
  }
  job->shots = shots;
  job->shot_count = given.rows;
  lua_remove(L, -2);
}

static mr_scan_options read_options(lua_State *L) {
  mr_scan_options options = {.thumbnail = mr_size_field(L, 3, "thumbnail", 0, 0, LARGEST_SIZE),
                             .extra_frames =
                                 mr_size_field(L, 3, "extra_frames", 0, 0, MR_MAX_EXTRA_FRAMES)};
  const int32_t *sizes = mr_check_indices(L, 4, LARGEST_SIZE, &options.size_count);
  if (options.size_count > MR_MAX_SIZES) mr_raise(L, "scan: at most %d sizes", MR_MAX_SIZES);
  for (size_t i = 0; i < options.size_count; i++) options.sizes[i] = (size_t)sizes[i];
  return options;
}

static int l_scan(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checktype(L, 2, LUA_TTABLE);
  mr_scan_options options = read_options(L);
  size_t count = lua_rawlen(L, 1);
  handle *self = mr_push_object(L, SCANNER, sizeof *self);
  self->options = options;
  lua_newtable(L);
  int anchors = lua_gettop(L);
  mr_scan_job *jobs = mr_push_scratch(L, count, sizeof *jobs);
  anchor(L, anchors);
  for (size_t i = 0; i < count; i++) {
    jobs[i] = (mr_scan_job){.path = lua_pushstring(L, mr_path_at(L, 1, i))};
    anchor(L, anchors);
    if (lua_rawgeti(L, 2, (lua_Integer)i + 1) == LUA_TUSERDATA)
      read_shots(L, &jobs[i]);
    else
      jobs[i].whole = lua_toboolean(L, -1);
    anchor(L, anchors);
  }
  lua_setiuservalue(L, -2, 1);
  mr_raise_unless_ok(L, mr_open_scanner(jobs, count, options, &self->scanner));
  return 1;
}

static void set_frames(lua_State *L, const mr_event *shot, const mr_scan_options *options) {
  lua_newtable(L);
  for (size_t size = 0; size < options->size_count; size++) {
    lua_newtable(L);
    for (size_t i = 0; i < shot->image_count; i++) {
      mr_push_image_copy(L, shot->images[size][i]);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_rawseti(L, -2, (lua_Integer)options->sizes[size]);
  }
  lua_setfield(L, -2, "frames_at");
  lua_newtable(L);
  for (size_t i = 0; i < shot->image_count; i++) {
    lua_pushnumber(L, shot->times[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "times");
}

static void set_shot(lua_State *L, const mr_event *shot, const mr_scan_options *options) {
  static const char *const transitions[] = {NULL, "cut", "fade", "blend"};
  mr_set_string(L, "transition", transitions[shot->transition]);
  mr_set_integer(L, "first_frame", shot->first_frame);
  mr_set_integer(L, "last_frame", shot->last_frame);
  mr_set_integer(L, "key_frame", shot->key_frame);
  mr_set_number(L, "start", shot->start);
  mr_set_number(L, "stop", shot->stop);
  mr_set_number(L, "key_time", shot->key_time);
  set_frames(L, shot, options);
  if (!shot->thumbnail.data) return;
  lua_pushlstring(L, (const char *)shot->thumbnail.data, shot->thumbnail.size);
  lua_setfield(L, -2, "thumbnail");
}

static int l_next(lua_State *L) {
  static const char *const types[] = {"shot", "end", "error"};
  handle *self = luaL_checkudata(L, 1, SCANNER);
  if (!self->scanner) mr_raise(L, "the scanner is closed");
  mr_event *event = &self->event;
  mr_clear_event(event);
  bool found;
  mr_raise_unless_ok(L, mr_next_event(self->scanner, event, &found));
  if (!found) {
    lua_pushnil(L);
    return 1;
  }
  lua_newtable(L);
  mr_set_integer(L, "job", event->job + 1);
  mr_set_string(L, "type", types[event->type]);
  if (event->type == MR_EVENT_SHOT) set_shot(L, event, &self->options);
  if (event->type == MR_EVENT_ERROR) mr_set_string(L, "message", event->message);
  if (event->type == MR_EVENT_END) {
    mr_set_info(L, &event->info);
    mr_set_integer(L, "frames", event->frames);
    if (event->message[0]) mr_set_string(L, "warning", event->message);
  }
  return 1;
}

static int l_close(lua_State *L) {
  handle *self = luaL_checkudata(L, 1, SCANNER);
  mr_close_scanner(self->scanner);
  self->scanner = NULL;
  mr_clear_event(&self->event);
  return 0;
}

static const mr_padded_grid *check_grid(lua_State *L, int arg) {
  size_t size;
  const void *bytes = luaL_checklstring(L, arg, &size);
  luaL_argcheck(L, size == sizeof(mr_padded_grid), arg, "not the size of a padded grid");
  return bytes;
}

/* Shots are too coarse a result to compare this kernel's variants by. */
static int l_match_blocks(lua_State *L) {
  lua_pushinteger(L, mr_match_blocks(check_grid(L, 1), check_grid(L, 2)));
  return 1;
}

void mr_open_scanners(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"next", l_next}, {"close", l_close}, {"__close", l_close}, {"__gc", l_close}, {NULL, NULL}};
  mr_define_type(L, SCANNER, methods);
  static const luaL_Reg functions[] = {
      {"scan", l_scan}, {"match_blocks", l_match_blocks}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
