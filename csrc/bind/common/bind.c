#include "bind/common/bind.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"

void mr_raise(lua_State *L, const char *format, ...) {
  char text[MR_MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  lua_pushstring(L, text);
  lua_error(L);
  abort(); /* lua_error does not return */
}

void mr_raise_unless_ok(lua_State *L, mr_status status) {
  if (status == MR_OK) return;
  if (status == MR_EINTERRUPTED) {
    mr_set_interrupted(false);
    mr_raise(L, "interrupted");
  }
  mr_raise(L, "%s", mr_message());
}

void mr_define_type(lua_State *L, const char *name, const luaL_Reg *methods) {
  if (luaL_newmetatable(L, name)) {
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__index");
    for (const luaL_Reg *method = methods; method->name; method++) {
      lua_pushcfunction(L, method->func);
      lua_setfield(L, strncmp(method->name, "__", 2) == 0 ? -3 : -2, method->name);
    }
    lua_pushstring(L, name);
    lua_setfield(L, -3, "__metatable");
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

void mr_open_common(lua_State *L) {
  mr_define_type(L, MR_MATRIX, mr_matrix_methods);
  mr_define_type(L, MR_IMAGE, mr_image_methods);
}

void *mr_push_object(lua_State *L, const char *name, size_t size) {
  void *object = memset(lua_newuserdatauv(L, size, 1), 0, size);
  luaL_setmetatable(L, name);
  return object;
}

static double installed_memory(void) {
  return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

void *mr_push_with_payload(lua_State *L, size_t header, size_t count, size_t size, void **payload) {
  /* Where the system overcommits, it would grant this and kill the process later. */
  double bytes = (double)count * (double)size;
  if (bytes > 1e9 && bytes > installed_memory())
    mr_raise(L, "not enough memory: %.1f GB needed, %.1f GB installed", bytes / 1e9,
             installed_memory() / 1e9);
  char *block = lua_newuserdatauv(L, header + count * size + 2 * MR_ALIGNMENT, 1);
  *payload = block + header + (-(uintptr_t)(block + header) % MR_ALIGNMENT);
  mr_prefer_huge_pages(*payload, count * size);
  return block;
}

void mr_set_number(lua_State *L, const char *name, double value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, name);
}

void *mr_push_scratch(lua_State *L, size_t count, size_t size) {
  void *payload;
  mr_push_with_payload(L, 0, count, size, &payload);
  return payload;
}

void *mr_check_list_of(lua_State *L, int arg, const char *type, size_t size, size_t *count) {
  arg = lua_absindex(L, arg);
  luaL_checktype(L, arg, LUA_TTABLE);
  *count = lua_rawlen(L, arg);
  char *array = mr_push_scratch(L, *count, size);
  for (size_t i = 0; i < *count; i++) {
    lua_rawgeti(L, arg, (lua_Integer)i + 1);
    const void *item = luaL_testudata(L, -1, type);
    if (!item)
      mr_raise(L, "item %zu of the list is a %s, not a %s", i + 1, luaL_typename(L, -1), type);
    memcpy(array + i * size, item, size);
    lua_pop(L, 1);
  }
  return array;
}

size_t mr_check_size(lua_State *L, int arg, size_t low, size_t high) {
  lua_Integer value = luaL_checkinteger(L, arg);
  if (value < 0 || (size_t)value < low || (size_t)value > high)
    luaL_argerror(L, arg,
                  lua_pushfstring(L, "expected %I to %I, got %I", (lua_Integer)low,
                                  (lua_Integer)mr_min(high, LUA_MAXINTEGER), value));
  return (size_t)value;
}

size_t mr_optional_size(lua_State *L, int arg, size_t fallback, size_t low, size_t high) {
  return lua_isnoneornil(L, arg) ? fallback : mr_check_size(L, arg, low, high);
}

double mr_check_finite(lua_State *L, int arg) {
  double value = luaL_checknumber(L, arg);
  luaL_argcheck(L, isfinite(value), arg, "expected a finite number");
  return value;
}

const char *mr_check_path(lua_State *L, int arg) {
  size_t length;
  const char *path = luaL_checklstring(L, arg, &length);
  if (strlen(path) != length) mr_raise(L, "%s: a path cannot hold a NUL byte", path);
  return path;
}

/* Pushes the field if it is set. */
static bool push_field(lua_State *L, int arg, const char *name, int type) {
  if (lua_isnoneornil(L, arg)) return false;
  luaL_checktype(L, arg, LUA_TTABLE);
  int found = lua_getfield(L, arg, name);
  if (found == type) return true;
  if (found != LUA_TNIL)
    mr_raise(L, "%s must be a %s, got a %s", name, lua_typename(L, type), lua_typename(L, found));
  lua_pop(L, 1);
  return false;
}

double mr_number_field(lua_State *L, int arg, const char *name, double fallback, double low,
                       double high) {
  if (!push_field(L, arg, name, LUA_TNUMBER)) return fallback;
  double value = lua_tonumber(L, -1);
  lua_pop(L, 1);
  if (!(value >= low && value <= high))
    mr_raise(L, "%s must be from %.10g to %.10g, got %.10g", name, low, high, value);
  return value;
}

size_t mr_size_field(lua_State *L, int arg, const char *name, size_t fallback, size_t low,
                     size_t high) {
  double exact = fmin((double)high, 0x1p53);
  double value = mr_number_field(L, arg, name, (double)fallback, (double)low, exact);
  if (value != floor(value)) mr_raise(L, "%s must be a whole number, got %g", name, value);
  return value < 0x1p64 ? (size_t)value : SIZE_MAX;
}

bool mr_boolean_field(lua_State *L, int arg, const char *name, bool fallback) {
  if (!push_field(L, arg, name, LUA_TBOOLEAN)) return fallback;
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

int mr_choice_field(lua_State *L, int arg, const char *name, int fallback,
                    const char *const choices[]) {
  if (!push_field(L, arg, name, LUA_TSTRING)) return fallback;
  const char *value = lua_tostring(L, -1);
  for (int i = 0; choices[i]; i++)
    if (strcmp(value, choices[i]) == 0) {
      lua_pop(L, 1);
      return i;
    }
  luaL_Buffer known;
  luaL_buffinit(L, &known);
  for (int i = 0; choices[i]; i++) {
    luaL_addstring(&known, i ? ", " : "");
    luaL_addstring(&known, choices[i]);
  }
  luaL_pushresult(&known);
  mr_raise(L, "unknown %s '%s' (known: %s)", name, value, lua_tostring(L, -1));
}
