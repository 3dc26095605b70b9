/* A response whose body is a function keeps its worker until the last piece has been sent. */
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "bind/http/http.h"

#define HANDLER "moonreel.http.handler"
#define BODY "moonreel.http.body"

enum { BLOCK_BYTES = 1 << 16 };

typedef struct mr_worker {
  lua_State *L;
  mr_workers *pool;
  struct mr_worker *next;
  int users;         /* the call that screens, and a response that streams; on one thread */
  bool streamed;     /* so a file or an encoder may be open */
  const char *piece; /* what is left to send of the string on the stack */
  size_t left;
} worker;

static worker *borrow(mr_workers *pool) {
  pthread_mutex_lock(&pool->lock);
  worker *self = pool->idle;
  if (self) pool->idle = self->next;
  pthread_mutex_unlock(&pool->lock);
  lua_State *L = self ? self->L : luaL_newstate();
  if (!self && L && !(self = malloc(sizeof *self))) lua_close(L);
  if (self) *self = (worker){.L = L, .pool = pool, .users = 1};
  return self;
}

static void give_back(void *context) {
  worker *self = context;
  if (--self->users > 0) return;
  lua_settop(self->L, 0);
  if (self->streamed) {
    lua_pushnil(self->L);
    lua_setfield(self->L, LUA_REGISTRYINDEX, BODY);
    lua_gc(self->L, LUA_GCCOLLECT);
  }
  mr_workers *pool = self->pool;
  pthread_mutex_lock(&pool->lock);
  self->next = pool->idle;
  pool->idle = self;
  pthread_mutex_unlock(&pool->lock);
}

/* The handler is require(module)(arguments...). */
static void push_handler(lua_State *L, const mr_workers *pool) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, HANDLER) != LUA_TNIL) return;
  luaL_openlibs(L);
  lua_getglobal(L, "package");
  lua_pushstring(L, pool->setup[0]);
  lua_setfield(L, -2, "path");
  lua_pushstring(L, pool->setup[1]);
  lua_setfield(L, -2, "cpath");
  lua_getglobal(L, "require");
  lua_pushstring(L, pool->setup[2]);
  lua_call(L, 1, 1);
  luaL_checkstack(L, pool->setup_count, NULL);
  for (int i = 3; i < pool->setup_count; i++) lua_pushstring(L, pool->setup[i]);
  lua_call(L, pool->setup_count - 3, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, HANDLER);
}

static ssize_t read_body(void *context, uint64_t position, char *out, size_t room) {
  (void)position;
  worker *self = context;
  while (self->left == 0) {
    lua_settop(self->L, 0);
    lua_getfield(self->L, LUA_REGISTRYINDEX, BODY);
    if (lua_pcall(self->L, 0, 1, 0) != LUA_OK) return MHD_CONTENT_READER_END_WITH_ERROR;
    if (lua_type(self->L, -1) != LUA_TSTRING) return MHD_CONTENT_READER_END_OF_STREAM;
    self->piece = lua_tolstring(self->L, -1, &self->left);
  }
  size_t size = mr_min(room, self->left);
  memcpy(out, self->piece, size);
  self->piece += size;
  self->left -= size;
  return (ssize_t)size;
}

static struct MHD_Response *stream_body(lua_State *L, int answer, worker *self) {
  lua_setfield(L, LUA_REGISTRYINDEX, BODY);
  self->streamed = true;
  uint64_t length = mr_size_field(L, answer, "length", MHD_SIZE_UNKNOWN, 0, INT64_MAX);
  struct MHD_Response *response =
      MHD_create_response_from_callback(length, BLOCK_BYTES, read_body, self, give_back);
  self->users += response != NULL;
  return response;
}

static int screen(lua_State *L) {
  worker *self = lua_touserdata(L, 1);
  mr_request *request = lua_touserdata(L, 2);
  push_handler(L, self->pool);
  mr_push_request(L, request);
  lua_call(L, 1, 1);
  int answer = lua_gettop(L);
  if (lua_isnil(L, answer)) return 0;
  bool streams = lua_getfield(L, answer, "body") == LUA_TFUNCTION;
  mr_answer(L, answer, request, streams ? stream_body(L, answer, self) : mr_copy_body(L, answer));
  return 0;
}

void mr_screen_in_worker(void *workers, mr_request *request) {
  mr_ignore_interrupts();
  worker *self = borrow(workers);
  if (!self) {
    mr_refuse(request, MHD_HTTP_INTERNAL_SERVER_ERROR, "not enough memory");
    return;
  }
  lua_pushcfunction(self->L, screen);
  lua_pushlightuserdata(self->L, self);
  lua_pushlightuserdata(self->L, request);
  if (lua_pcall(self->L, 2, 0, 0) != LUA_OK) mr_answer_failure(self->L, request);
  give_back(self);
}

void mr_close_workers(mr_workers *workers) {
  for (worker *self; (self = workers->idle); free(self)) {
    workers->idle = self->next;
    lua_close(self->L);
  }
}
