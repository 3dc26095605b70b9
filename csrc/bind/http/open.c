/* moonreel.native.http: the Listener type. Its user value keeps the workers' setup alive. */
#include <string.h>

#include "base/interrupt.h"
#include "bind/http/http.h"

#define LISTENER "moonreel.Listener"

enum { MOST_SETUP = 16 };

typedef struct {
  mr_server *server;
  mr_workers workers;
  const char *setup[MOST_SETUP];
  bool answering;
} listener;

static int l_listen(lua_State *L) {
  uint16_t port = (uint16_t)mr_check_size(L, 1, 0, UINT16_MAX);
  int count = lua_gettop(L) - 1;
  luaL_argcheck(L, count >= 3 && count <= MOST_SETUP, 2, "expected two search paths and a module");
  listener *self = mr_push_object(L, LISTENER, sizeof *self);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    self->setup[i] = mr_check_path(L, i + 2);
    lua_pushvalue(L, i + 2);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setiuservalue(L, -2, 1);
  self->workers = (mr_workers){PTHREAD_MUTEX_INITIALIZER, NULL, self->setup, count};
  mr_raise_unless_ok(L, mr_start_server(port, mr_screen_in_worker, &self->workers, &self->server));
  return 1;
}

static listener *check_open(lua_State *L) {
  listener *self = luaL_checkudata(L, 1, LISTENER);
  if (!self->server) mr_raise(L, "the server is closed");
  return self;
}

static int l_port(lua_State *L) {
  lua_pushinteger(L, mr_server_port(check_open(L)->server));
  return 1;
}

static int call_handler(lua_State *L) {
  mr_request *request = lua_touserdata(L, 1);
  mr_push_request(L, request);
  lua_call(L, 1, 1);
  mr_answer(L, 2, request, mr_copy_body(L, 2));
  return 0;
}

static int l_answer(lua_State *L) {
  listener *self = check_open(L);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  double seconds = mr_check_finite(L, 3);
  luaL_argcheck(L, seconds >= 0 && seconds <= 1, 3, "expected 0 to 1 second");
  mr_request *request = self->answering ? NULL : mr_next_request(self->server, seconds);
  if (request) {
    self->answering = true;
    lua_pushcfunction(L, call_handler);
    lua_pushlightuserdata(L, request);
    lua_pushvalue(L, 2);
    bool failed = lua_pcall(L, 2, 0, 0) != LUA_OK;
    if (failed) mr_answer_failure(L, request);
    mr_finish_request(self->server, request);
    self->answering = false;
    /* Ctrl-C ends the request, and must also reach the caller. */
    if (failed && lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), "interrupted") == 0)
      return lua_error(L);
  }
  mr_raise_unless_ok(L, mr_check_interrupt());
  lua_pushboolean(L, request != NULL);
  return 1;
}

/* Only os.exit collects a listener that is answering; the process then ends with its threads. */
static int l_collect(lua_State *L) {
  listener *self = luaL_checkudata(L, 1, LISTENER);
  if (!self->server || self->answering) return 0;
  mr_stop_server(self->server);
  self->server = NULL;
  mr_close_workers(&self->workers);
  return 0;
}

static int l_close(lua_State *L) {
  const listener *self = luaL_checkudata(L, 1, LISTENER);
  if (self->answering) mr_raise(L, "a server cannot be closed by one of its own requests");
  return l_collect(L);
}

int luaopen_moonreel_native_http(lua_State *L) {
  static const luaL_Reg methods[] = {{"port", l_port},     {"answer", l_answer}, {"close", l_close},
                                     {"__close", l_close}, {"__gc", l_collect},  {NULL, NULL}};
  static const luaL_Reg functions[] = {{"listen", l_listen}, {NULL, NULL}};
  mr_open_common(L);
  mr_define_type(L, LISTENER, methods);
  luaL_newlib(L, functions);
  return 1;
}
