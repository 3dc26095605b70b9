/* Operators that work item by item, and summaries. */
#include <math.h>

#include "bind/rank/internal.h"

/* A formula that keeps being used is cheaper stored. */
enum { MOST_USES = 3 };

static const char *const operator_names[] = {
    "add",     "subtract", "multiply", "divide", "min", "max", "less",
    "at_most", "equal",    "where",    "power",  "exp", "log", NULL,
};

/* Makes the value at `arg` an operand of the Scores on top of the stack. */
static const mr_scores *attach_operand(lua_State *L, int arg, int slot, double *stand_in) {
  if (lua_type(L, arg) == LUA_TNUMBER) {
    *stand_in = lua_tonumber(L, arg);
    return NULL;
  }
  scores_box *box = mr_check_box(L, arg);
  size_t operations = box->scores.operations;
  if (operations >= MR_MAX_FORMULA / 2 || (operations > 0 && ++box->uses > MOST_USES))
    mr_check_stored(L, arg);
  lua_pushvalue(L, arg);
  lua_setiuservalue(L, -2, slot);
  return &box->scores;
}

/* combine(operator, x, y, x_stand_in, y_stand_in, floor), where x or y may be a number */
static int l_combine(lua_State *L) {
  lua_settop(L, 6);
  mr_operation how = {luaL_checkoption(L, 1, NULL, operator_names), luaL_optnumber(L, 4, NAN),
                      luaL_optnumber(L, 5, NAN)};
  bool x_is_number = lua_type(L, 2) == LUA_TNUMBER;
  if (!x_is_number && lua_type(L, 3) != LUA_TNUMBER) mr_align(L, 2, 2);
  scores_box *box = mr_push_with_entries_of(L, x_is_number ? 3 : 2);
  const mr_scores *x = attach_operand(L, 2, SLOT_X, &how.x_stand_in);
  const mr_scores *y = attach_operand(L, 3, SLOT_Y, &how.y_stand_in);
  box->floor = luaL_optnumber(L, 6, NAN);
  box->scores.operation = how;
  box->scores.x = x;
  box->scores.y = y;
  box->scores.operations = 1 + (x ? x->operations : 0) + (y ? y->operations : 0);
  mr_operate_plain(how, x ? &x->outside : NULL, y ? &y->outside : NULL, 1, &box->scores.outside);
  if (how.op >= MR_POWER) mr_check_stored(L, -1);
  return 1;
}

/* The same scores without their origin. */
static int l_copy(lua_State *L) {
  const scores_box *original = mr_check_box(L, 1);
  scores_box *copy = mr_push_with_entries_of(L, 1);
  for (int slot = SLOT_VALUES; slot < SLOT_ORIGIN; slot++) {
    lua_getiuservalue(L, 1, slot);
    lua_setiuservalue(L, -2, slot);
  }
  *copy = *original;
  return 1;
}

static int l_fill(lua_State *L) {
  double filling = mr_check_finite(L, 2);
  const mr_scores *scores = mr_check_dense(L, 1);
  mr_push_with_entries_of(L, 1)->scores.outside =
      isnan(scores->outside) ? filling : scores->outside;
  double *values = mr_attach_values(L);
#pragma omp simd
  for (size_t i = 0; i < scores->entries; i++)
    values[i] = isnan(scores->values[i]) ? filling : scores->values[i];
  return 1;
}

static int l_map(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  const mr_scores *scores = mr_check_stored(L, 1);
  mr_push_with_entries_of(L, 1);
  double *values = mr_attach_values(L);
  for (size_t entry = 0; entry < scores->entries; entry++) {
    values[entry] = NAN;
    if (isnan(scores->values[entry])) continue;
    lua_pushvalue(L, 2);
    lua_pushnumber(L, scores->values[entry]);
    lua_call(L, 1, 1);
    if (lua_type(L, -1) == LUA_TNUMBER)
      values[entry] = lua_tonumber(L, -1);
    else if (lua_toboolean(L, -1))
      mr_raise(L, "map: the function must return a number or nil, not a %s", luaL_typename(L, -1));
    lua_pop(L, 1);
  }
  return 1;
}

static mr_summary check_summary(lua_State *L, int arg) {
  scores_box *box = mr_check_box(L, arg);
  if (!box->summarised) mr_raise_unless_ok(L, mr_summarise(&box->scores, &box->summary));
  box->summarised = true;
  return box->summary;
}

static int l_summary(lua_State *L) {
  mr_summary summary = check_summary(L, 1);
  lua_pushinteger(L, (lua_Integer)summary.count);
  mr_push_score(L, summary.count ? summary.lowest : NAN);
  mr_push_score(L, summary.count ? summary.highest : NAN);
  return 3;
}

static int l_total(lua_State *L) {
  lua_pushnumber(L, mr_total(mr_check_scores(L, 1)));
  return 1;
}

/* floor(scores, only_if_known) */
static int l_absence_floor(lua_State *L) {
  scores_box *box = mr_check_box(L, 1);
  if (isnan(box->floor) && !lua_toboolean(L, 2)) box->floor = fmin(0, check_summary(L, 1).lowest);
  mr_push_score(L, box->floor);
  return 1;
}

const luaL_Reg mr_algebra_functions[] = {
    {"combine", l_combine}, {"copy", l_copy},   {"fill", l_fill},           {"map", l_map},
    {"summary", l_summary}, {"total", l_total}, {"floor", l_absence_floor}, {NULL, NULL},
};
