/* Item sets. The one user value is a table of fields, which also keeps borrowed memory alive. */
#include <string.h>

#include "bind/rank/internal.h"

mr_items *mr_check_items(lua_State *L, int arg) { return luaL_checkudata(L, arg, MR_ITEMS); }

/* The hash table is left untouched, so a large set pays for it only when it is used. */
static mr_items *push_unindexed(lua_State *L, size_t count, size_t bytes, size_t own_bytes) {
  if (count > MR_MAX_ITEMS || bytes >= UINT32_MAX)
    mr_raise(L, "an item set holds at most %d ids and 4 GB of text", MR_MAX_ITEMS);
  size_t slots = mr_slots_for(count), numbers = count + 1 + slots;
  void *payload;
  mr_items *items =
      mr_push_with_payload(L, sizeof *items, numbers * sizeof(uint32_t) + own_bytes, 1, &payload);
  uint32_t *starts = payload;
  *items = (mr_items){.starts = starts, .slots = starts + count + 1, .slot_mask = slots - 1};
  items->text = (char *)(starts + numbers);
  starts[0] = 0;
  luaL_setmetatable(L, MR_ITEMS);
  lua_newtable(L);
  lua_setiuservalue(L, -2, 1);
  return items;
}

mr_items *mr_push_items(lua_State *L, size_t most_items, size_t most_bytes) {
  mr_items *items = push_unindexed(L, most_items, most_bytes + most_items, most_bytes + most_items);
  mr_raise_unless_ok(L, mr_index_items(items));
  return items;
}

static mr_id listed_id(lua_State *L, int list, size_t index) {
  if (lua_rawgeti(L, list, (lua_Integer)index + 1) != LUA_TSTRING)
    mr_raise(L, "id %zu is a %s, not a string", index + 1, luaL_typename(L, -1));
  mr_id id;
  id.bytes = lua_tolstring(L, -1, &id.length);
  lua_pop(L, 1);
  return id;
}

static mr_items *push_from_list(lua_State *L, int list) {
  size_t count = lua_rawlen(L, list), bytes = 0;
  for (size_t i = 0; i < count; i++) bytes += listed_id(L, list, i).length;
  mr_items *items = mr_push_items(L, count, bytes);
  for (size_t i = 0; i < count; i++) {
    mr_id id = listed_id(L, list, i);
    if ((size_t)mr_add_item(items, id) != i) mr_raise(L, "the id '%.200s' appears twice", id.bytes);
  }
  return items;
}

static mr_items *push_from_lines(lua_State *L, int arg) {
  size_t length, count = 0;
  const char *text = luaL_checklstring(L, arg, &length);
#pragma omp simd reduction(+ : count)
  for (size_t i = 0; i < length; i++) count += text[i] == '\n';
  count += length > 0 && text[length - 1] != '\n';
  mr_items *items = push_unindexed(L, count, length, 0);
  items->text = (char *)text; /* never written: nothing is added to a full set */
  for (const char *line = text; items->count < count;) {
    const char *end = memchr(line, '\n', text + length - line);
    line = (end ? end : text + length) + 1;
    items->starts[++items->count] = line - text;
  }
  return items;
}

static const void *check_column(lua_State *L, int arg, mr_type type, const char *name,
                                size_t count) {
  if (lua_isnil(L, arg)) return NULL;
  mr_matrix column = mr_check_matrix_as(L, arg, type);
  if (column.rows * column.cols != count)
    mr_raise(L, "%s has %zu values for %zu ids", name, column.rows * column.cols, count);
  mr_require_finite(L, column, name);
  return column.data;
}

/* items(ids, video, start, stop) */
static int l_items(lua_State *L) {
  lua_settop(L, 4);
  mr_items *items = lua_istable(L, 1) ? push_from_list(L, 1) : push_from_lines(L, 1);
  items->video = check_column(L, 2, MR_I32, "video", items->count);
  items->start = check_column(L, 3, MR_F64, "start", items->count);
  items->stop = check_column(L, 4, MR_F64, "stop", items->count);
  if (!items->start != !items->stop || (items->start && !items->video))
    mr_raise(L, "times need all of video, start and stop");
  lua_createtable(L, 4, 0);
  for (int arg = 1; arg <= 4; arg++) {
    if (lua_istable(L, arg)) continue;
    lua_pushvalue(L, arg);
    lua_rawseti(L, -2, arg);
  }
  /* Hidden behind a metatable that Lua cannot reach, so that the fields cannot free them. */
  lua_getiuservalue(L, 5, 1);
  lua_pushboolean(L, false);
  lua_setfield(L, -3, "__metatable");
  lua_insert(L, -2);
  lua_setmetatable(L, -2);
  lua_settop(L, 5);
  return 1;
}

static int l_fields(lua_State *L) {
  mr_check_items(L, 1);
  lua_getiuservalue(L, 1, 1);
  return 1;
}

static int l_size(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)mr_check_items(L, 1)->count);
  return 1;
}

void mr_push_id(lua_State *L, const mr_items *items, size_t position) {
  mr_id id = mr_item_id(items, position);
  lua_pushlstring(L, id.bytes, id.length);
}

static int l_id(lua_State *L) {
  const mr_items *items = mr_check_items(L, 1);
  mr_push_id(L, items, mr_check_size(L, 2, 1, items->count) - 1);
  return 1;
}

int32_t mr_check_position(lua_State *L, int arg, mr_items *items) {
  mr_id id;
  id.bytes = luaL_checklstring(L, arg, &id.length);
  mr_raise_unless_ok(L, mr_index_items(items));
  return mr_find_item(items, id);
}

static int l_position(lua_State *L) {
  int32_t position = mr_check_position(L, 2, mr_check_items(L, 1));
  if (position == MR_NO_ITEM)
    lua_pushnil(L);
  else
    lua_pushinteger(L, position + 1);
  return 1;
}

const luaL_Reg mr_items_functions[] = {
    {"items", l_items}, {"fields", l_fields},     {"size", l_size},
    {"id", l_id},       {"position", l_position}, {NULL, NULL},
};
