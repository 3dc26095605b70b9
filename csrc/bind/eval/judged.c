/* Judged: a ranking with its grades looked up, ready for any number of measures. */
#include <string.h>

#include "base/memory.h"
#include "bind/eval/eval.h"
#include "eval/measures.h"

enum { DEFAULT_CAP = 1000 };

typedef struct {
  mr_judged ranking;
  uint16_t verdicts[];
} judged_box;

mr_judged *mr_push_judged(lua_State *L, int judgements, int scores, size_t depth) {
  const mr_judgements *known = luaL_testudata(L, judgements, JUDGEMENTS);
  if (!known)
    mr_raise(L, "expected one topic's Judgements, such as qrels.judgements[topic], got a %s",
             luaL_typename(L, judgements));
  size_t count = 0;
  if (!lua_isnoneornil(L, scores)) mr_check_ranking(L, scores, depth, &count);
  judged_box *box = mr_push_object(L, JUDGED, sizeof *box + count * sizeof(uint16_t));
  lua_pushvalue(L, judgements);
  lua_setiuservalue(L, -2, 1);
  box->ranking = (mr_judged){&known->pool, box->verdicts, count, 1, DEFAULT_CAP};
  if (count == 0) return &box->ranking;
  /* Asked again, since allocating may have run a finaliser that replaced the kept list. */
  const mr_ranked *best = mr_check_ranking(L, scores, count, &count);
  const mr_items *items = mr_check_scores(L, scores)->items;
  for (size_t i = 0; i < count; i++)
    box->verdicts[i] = mr_verdict_of(known, mr_item_id(items, best[i].position));
  return &box->ranking;
}

void mr_push_grades(lua_State *L, const mr_judged *ranking, size_t count) {
  count = mr_min(count, ranking->count);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushinteger(L, mr_verdict_at(ranking, i).grade);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void remove_unjudged(judged_box *box) {
  size_t kept = 0;
  for (size_t i = 0; i < box->ranking.count; i++)
    if (mr_verdict_at(&box->ranking, i).grade >= 0) box->verdicts[kept++] = box->verdicts[i];
  box->ranking.count = kept;
}

static int l_judge(lua_State *L) {
  lua_settop(L, 3);
  mr_judged *ranking = mr_push_judged(L, 1, 2, mr_size_field(L, 3, "depth", SIZE_MAX, 0, SIZE_MAX));
  ranking->level = (int32_t)mr_size_field(L, 3, "level", 1, 0, INT32_MAX);
  ranking->cap = mr_size_field(L, 3, "cap", DEFAULT_CAP, 1, SIZE_MAX);
  if (mr_boolean_field(L, 3, "judged_only", false)) remove_unjudged(lua_touserdata(L, -1));
  return 1;
}

static const mr_measure *check_formula(lua_State *L, int arg) {
  const mr_measure *lists[] = {mr_binary_measures, mr_graded_measures, mr_inferred_measures};
  const char *name = luaL_checkstring(L, arg);
  for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) // NOLINT(bugprone-sizeof-expression)
    for (const mr_measure *measure = lists[i]; measure->name; measure++)
      if (strcmp(measure->name, name) == 0) return measure;
  mr_raise(L, "unknown formula '%s'", name);
}

static int l_measure(lua_State *L) {
  const mr_judged *ranking = luaL_checkudata(L, 1, JUDGED);
  const mr_measure *measure = check_formula(L, 2);
  mr_matrix given = mr_check_matrix_as(L, 3, MR_F64);
  mr_parameters parameters = {given.data, given.rows * given.cols};
  luaL_argcheck(L, parameters.count >= measure->least_parameters, 3, "too few parameters");
  lua_pushnumber(L, measure->compute(ranking, parameters));
  return 1;
}

static int l_grades(lua_State *L) {
  mr_push_grades(L, luaL_checkudata(L, 1, JUDGED), mr_check_size(L, 2, 0, SIZE_MAX));
  return 1;
}

void mr_open_judged(lua_State *L) {
  static const luaL_Reg methods[] = {{"measure", l_measure}, {"grades", l_grades}, {NULL, NULL}};
  mr_define_type(L, JUDGED, methods);
  lua_pushcfunction(L, l_judge);
  lua_setfield(L, -2, "judge");
}
