/* Judgements: the graded documents of one topic. */
#include <string.h>

#include "base/memory.h"
#include "bind/eval/eval.h"

mr_judgements *mr_push_judgements(lua_State *L, size_t ids, size_t bytes, bool stratified) {
  size_t room = mr_min(ids + 1, MR_MAX_VERDICTS);
  size_t size = sizeof(mr_judgements) + room * sizeof(mr_verdict) + ids * sizeof(uint16_t);
  mr_items *documents = mr_push_items(L, ids, bytes);
  mr_judgements *judgements = mr_push_object(L, JUDGEMENTS, size);
  lua_insert(L, -2);
  lua_setiuservalue(L, -2, 1);
  judgements->documents = documents;
  judgements->verdict_of = (uint16_t *)(judgements->room + room);
  judgements->pool = mr_empty_pool(judgements->room, stratified);
  return judgements;
}

mr_status mr_add_judgement(mr_judgements *judgements, mr_id id, int32_t grade, uint32_t stratum) {
  size_t position = judgements->documents->count;
  if ((size_t)mr_add_item(judgements->documents, id) != position)
    return mr_fail(MR_EDATA, "%.*s is judged twice; remove one of the two",
                   (int)mr_min(id.length, 200), id.bytes);
  return mr_pool_add(&judgements->pool, grade, stratum, &judgements->verdict_of[position]);
}

/* For a pair that lua_next has pushed. */
static mr_id check_graded_id(lua_State *L, int32_t *grade) {
  if (lua_type(L, -2) != LUA_TSTRING)
    mr_raise(L, "judgements are grades by id, such as { shot1_2 = 1 }; an id cannot be a %s",
             luaL_typename(L, -2));
  mr_id id;
  id.bytes = lua_tolstring(L, -2, &id.length);
  int whole;
  lua_Integer value = lua_tointegerx(L, -1, &whole);
  if (!whole || value < INT32_MIN || value > INT32_MAX)
    mr_raise(L, "the grade of %.200s is not a whole number", id.bytes);
  *grade = (int32_t)value;
  return id;
}

static int l_new(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t ids = 0, bytes = 0;
  int32_t grade;
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1), ids++)
    bytes += check_graded_id(L, &grade).length;
  mr_judgements *judgements = mr_push_judgements(L, ids, bytes, false);
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    mr_id id = check_graded_id(L, &grade);
    if (ids-- == 0 || id.length > bytes) mr_raise(L, "the grades changed while they were read");
    bytes -= id.length;
    mr_raise_unless_ok(L, mr_add_judgement(judgements, id, grade, 0));
  }
  return 1;
}

static const mr_judgements *check_self(lua_State *L) { return luaL_checkudata(L, 1, JUDGEMENTS); }

static mr_verdict verdict_at(const mr_judgements *judgements, size_t position) {
  return judgements->pool.verdicts[judgements->verdict_of[position]];
}

static mr_id check_id(lua_State *L, int arg) {
  if (lua_type(L, arg) != LUA_TSTRING)
    mr_raise(L, "an id is a string, not a %s", luaL_typename(L, arg));
  mr_id id;
  id.bytes = lua_tolstring(L, arg, &id.length);
  return id;
}

static int l_get(lua_State *L) {
  const mr_judgements *judgements = check_self(L);
  mr_verdict verdict = judgements->pool.verdicts[mr_verdict_of(judgements, check_id(L, 2))];
  if (verdict.grade == MR_UNPOOLED) {
    lua_pushnil(L);
    return 1;
  }
  lua_pushinteger(L, verdict.grade);
  if (judgements->pool.stratified) lua_pushinteger(L, verdict.stratum + 1);
  return 1 + judgements->pool.stratified;
}

static int push_ids_from(lua_State *L, int32_t grade) {
  const mr_judgements *judgements = check_self(L);
  lua_Integer listed = 0;
  lua_newtable(L);
  for (size_t position = 0; position < judgements->documents->count; position++) {
    if (verdict_at(judgements, position).grade < grade) continue;
    mr_id id = mr_item_id(judgements->documents, position);
    lua_pushlstring(L, id.bytes, id.length);
    lua_rawseti(L, -2, ++listed);
  }
  return 1;
}

static int l_ids(lua_State *L) { return push_ids_from(L, MR_UNJUDGED); }

static int l_relevant(lua_State *L) {
  return push_ids_from(L, (int32_t)mr_optional_size(L, 2, 1, 0, INT32_MAX));
}

static int l_without(lua_State *L) {
  const mr_judgements *all = check_self(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  size_t count = all->documents->count;
  bool *dropped = memset(mr_push_scratch(L, count, sizeof(bool)), 0, count * sizeof(bool));
  for (lua_Integer index = 1; lua_rawgeti(L, 2, index) != LUA_TNIL; index++, lua_pop(L, 1)) {
    int32_t position = mr_find_item(all->documents, check_id(L, -1));
    if (position != MR_NO_ITEM) dropped[position] = true;
  }
  mr_judgements *rest =
      mr_push_judgements(L, count, all->documents->starts[count], all->pool.stratified);
  for (size_t position = 0; position < count; position++) {
    if (dropped[position]) continue;
    mr_verdict verdict = verdict_at(all, position);
    mr_id id = mr_item_id(all->documents, position);
    mr_raise_unless_ok(L, mr_add_judgement(rest, id, verdict.grade, verdict.stratum));
  }
  return 1;
}

static int l_length(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)check_self(L)->documents->count);
  return 1;
}

static int l_tostring(lua_State *L) {
  const mr_pool *pool = &check_self(L)->pool;
  lua_pushfstring(L, "Judgements: %I relevant, %I not, %I unjudged",
                  (lua_Integer)mr_pool_count(pool, 1, INT32_MAX),
                  (lua_Integer)mr_pool_count(pool, 0, 0),
                  (lua_Integer)mr_pool_count(pool, MR_UNJUDGED, MR_UNJUDGED));
  return 1;
}

static int l_grades(lua_State *L) {
  size_t depth = mr_optional_size(L, 3, SIZE_MAX, 0, SIZE_MAX);
  mr_push_grades(L, mr_push_judged(L, 1, 2, depth), depth);
  return 1;
}

void mr_open_judgements(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"get", l_get},       {"ids", l_ids},      {"relevant", l_relevant},   {"without", l_without},
      {"grades", l_grades}, {"__len", l_length}, {"__tostring", l_tostring}, {NULL, NULL}};
  mr_define_type(L, JUDGEMENTS, methods);
  lua_pushcfunction(L, l_new);
  lua_setfield(L, -2, "judgements");
}
