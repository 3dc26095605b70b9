/* The Scanner type. Its user value keeps alive all that the background threads read. */
#include "media/scanner.h"
#include "bind/media/media.h"

#define SCANNER "moonreel.Scanner"

enum { LARGEST_SIZE = 4096 };

typedef struct {
  mr_scanner *scanner;
  mr_event event;
} handle;

/* Moves the top value into the list at `anchors`. */
static void anchor(lua_State *L, int anchors) {
  lua_rawseti(L, anchors, (lua_Integer)lua_rawlen(L, anchors) + 1);
}

/* Reads the i32 matrix of first and last frames on top of the stack, which it replaces. */
static void read_shots(lua_State *L, mr_scan_job *job) {
  mr_matrix given = mr_check_matrix_of(L, lua_gettop(L), MR_I32);
  if (given.cols != 2) mr_raise(L, "%s: a shot is a first and a last frame", job->path);
  mr_frame_range *shots = mr_push_scratch(L, given.rows, sizeof *shots);
  for (size_t i = 0; i < given.rows; i++) {
    const int32_t *shot = mr_row(given, i);
    if (shot[0] < 0 || shot[1] < shot[0] || (i && (size_t)shot[0] <= shots[i - 1].last))
      mr_raise(L, "%s: shot %zu (frames %d to %d) is backwards, or overlaps the one before",
               job->path, i + 1, shot[0], shot[1]);
    shots[i] = (mr_frame_range){(size_t)shot[0], (size_t)shot[1]};
  }
  job->shots = shots;
  job->shot_count = given.rows;
  lua_remove(L, -2);
}

static int l_scan(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checktype(L, 2, LUA_TTABLE);
  mr_scan_options options = {.size = mr_size_field(L, 3, "size", 0, 0, LARGEST_SIZE),
                             .thumbnail = mr_size_field(L, 3, "thumbnail", 0, 0, LARGEST_SIZE),
                             .large_size = mr_size_field(L, 3, "large_size", 0, 0, LARGEST_SIZE),
                             .extra_frames =
                                 mr_size_field(L, 3, "extra_frames", 0, 0, MR_MAX_EXTRA_FRAMES),
                             .whole = mr_boolean_field(L, 3, "whole", false)};
  size_t count = lua_rawlen(L, 1);
  handle *self = mr_push_object(L, SCANNER, sizeof *self);
  lua_newtable(L);
  int anchors = lua_gettop(L);
  mr_scan_job *jobs = mr_push_scratch(L, count, sizeof *jobs);
  anchor(L, anchors);
  for (size_t i = 0; i < count; i++) {
    jobs[i] = (mr_scan_job){.path = lua_pushstring(L, mr_path_at(L, 1, i))};
    anchor(L, anchors);
    if (lua_rawgeti(L, 2, (lua_Integer)i + 1) != LUA_TNIL) read_shots(L, &jobs[i]);
    anchor(L, anchors);
  }
  lua_setiuservalue(L, -2, 1);
  mr_raise_unless_ok(L, mr_open_scanner(jobs, count, options, &self->scanner));
  return 1;
}

static void set_bytes(lua_State *L, const char *name, mr_bytes bytes) {
  if (!bytes.data) return;
  lua_pushlstring(L, (const char *)bytes.data, bytes.size);
  lua_setfield(L, -2, name);
}

static void set_shot(lua_State *L, const mr_event *shot) {
  mr_set_integer(L, "first_frame", shot->range.first);
  mr_set_integer(L, "last_frame", shot->range.last);
  mr_set_number(L, "start", shot->start);
  mr_set_number(L, "stop", shot->stop);
  mr_set_number(L, "key_time", shot->key_time);
  set_bytes(L, "thumbnail", shot->thumbnail);
  set_bytes(L, "large", shot->large);
  lua_newtable(L);
  lua_newtable(L);
  for (size_t i = 0; i < shot->image_count; i++) {
    mr_push_image_copy(L, shot->images[i]);
    lua_rawseti(L, -3, (lua_Integer)i + 1);
    lua_pushnumber(L, shot->times[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -3, "times");
  lua_setfield(L, -2, "frames");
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
  if (event->type == MR_EVENT_SHOT) set_shot(L, event);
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

void mr_open_scanners(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"next", l_next}, {"close", l_close}, {"__close", l_close}, {"__gc", l_close}, {NULL, NULL}};
  mr_define_type(L, SCANNER, methods);
  lua_pushcfunction(L, l_scan);
  lua_setfield(L, -2, "scan");
}
