/* Requests and responses as Lua tables. */
#include <ctype.h>
#include <string.h>

#include "bind/http/http.h"

typedef struct {
  const char *name, *value;
  size_t size;
} field;

static enum MHD_Result collect(void *context, enum MHD_ValueKind kind, const char *name,
                               size_t name_size, const char *value, size_t size) {
  (void)kind, (void)name_size;
  field **next = context;
  *(*next)++ = (field){name, value ? value : "", size};
  return MHD_YES;
}

/* Names become lower case. The fields are listed first, since no error may unwind the library. */
static void push_fields(lua_State *L, const mr_request *request, enum MHD_ValueKind kind) {
  int count = MHD_get_connection_values_n(request->connection, kind, NULL, NULL);
  field *fields = mr_push_scratch(L, (size_t)count + 1, sizeof *fields), *end = fields;
  MHD_get_connection_values_n(request->connection, kind, collect, &end);
  lua_createtable(L, 0, count);
  for (const field *one = fields; one < end; one++) {
    luaL_Buffer name;
    luaL_buffinit(L, &name);
    for (const char *c = one->name; *c; c++) luaL_addchar(&name, (char)tolower((unsigned char)*c));
    luaL_pushresult(&name);
    lua_pushlstring(L, one->value, one->size);
    lua_rawset(L, -3);
  }
  lua_remove(L, -2);
}

void mr_push_request(lua_State *L, const mr_request *request) {
  lua_createtable(L, 0, 5);
  lua_pushstring(L, request->method);
  lua_setfield(L, -2, "method");
  lua_pushstring(L, request->path);
  lua_setfield(L, -2, "path");
  push_fields(L, request, MHD_HEADER_KIND);
  lua_setfield(L, -2, "headers");
  push_fields(L, request, MHD_GET_ARGUMENT_KIND);
  lua_setfield(L, -2, "query");
  lua_pushlstring(L, request->body ? request->body : "", request->size);
  lua_setfield(L, -2, "body");
}

struct MHD_Response *mr_copy_body(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  if (lua_getfield(L, index, "body") != LUA_TSTRING) mr_raise(L, "a response needs a body");
  size_t size;
  const char *body = lua_tolstring(L, -1, &size);
  return MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY);
}

void mr_answer(lua_State *L, int index, mr_request *request, struct MHD_Response *response) {
  if (!response) mr_raise(L, "not enough memory");
  request->response = response;
  request->status = (unsigned)mr_size_field(L, index, "status", MHD_HTTP_OK, 200, 599);
  if (lua_getfield(L, index, "headers") != LUA_TTABLE) return;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    /* The library refuses line breaks. */
    if (lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING ||
        !MHD_add_response_header(response, lua_tostring(L, -2), lua_tostring(L, -1)))
      mr_raise(L, "a header must be one line of text");
  }
}

void mr_answer_failure(lua_State *L, mr_request *request) {
  bool is_text = lua_type(L, -1) == LUA_TSTRING;
  mr_refuse(request, MHD_HTTP_INTERNAL_SERVER_ERROR, is_text ? lua_tostring(L, -1) : "failed");
}
