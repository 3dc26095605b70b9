/* Everything that depends on the order of the scores. */
#include <math.h>

#include "base/memory.h"
#include "bind/rank/internal.h"

const mr_ranked *mr_check_ranking(lua_State *L, int arg, size_t wanted, size_t *count) {
  arg = lua_absindex(L, arg);
  scores_box *box = mr_check_box(L, arg);
  wanted = mr_min(wanted, box->scores.entries);
  if (!box->ranking || wanted > box->ranking_asked) {
    mr_ranked *ranking = mr_push_scratch(L, wanted, sizeof *ranking);
    mr_raise_unless_ok(L, mr_rank(&box->scores, wanted, ranking, count));
    lua_setiuservalue(L, arg, SLOT_RANKING);
    box->ranking = ranking;
    box->ranked = *count;
    box->ranking_asked = *count < wanted ? SIZE_MAX : wanted;
  }
  *count = mr_min(wanted, box->ranked);
  return box->ranking;
}

/* For functions of (scores, count or nil). A reference on the stack keeps the list alive. */
static const mr_ranked *check_best(lua_State *L, size_t *count) {
  lua_settop(L, 2);
  const mr_ranked *best =
      mr_check_ranking(L, 1, mr_optional_size(L, 2, SIZE_MAX, 0, SIZE_MAX), count);
  lua_getiuservalue(L, 1, SLOT_RANKING);
  return best;
}

static int l_top(lua_State *L) {
  size_t count;
  const mr_ranked *best = check_best(L, &count);
  mr_subset *subset = mr_push_subset(L, mr_check_scores(L, 1)->items->count);
  for (size_t i = 0; i < count; i++) mr_include(subset, best[i].position);
  mr_push_items_of(L, 1);
  scores_box *box = mr_push_over_subset(L, -1, subset);
  double *values = mr_attach_values(L);
  mr_ranked *ranking = mr_push_scratch(L, count, sizeof *ranking);
  lua_setiuservalue(L, -2, SLOT_RANKING);
  for (size_t i = 0; i < count; i++) {
    ranking[i] = best[i];
    ranking[i].entry = (int32_t)mr_members_before(subset, best[i].position);
    values[ranking[i].entry] = best[i].score;
  }
  box->ranking = ranking;
  box->ranked = box->ranking_asked = count;
  return 1;
}

static int l_best(lua_State *L) {
  size_t count;
  const mr_ranked *best = check_best(L, &count);
  int32_t *positions = mr_push_matrix(L, MR_I32, count, 1).data;
  double *scores = mr_push_matrix(L, MR_F64, count, 1).data;
  for (size_t i = 0; i < count; i++) {
    positions[i] = best[i].position + 1;
    scores[i] = best[i].score;
  }
  return 2;
}

/* by_rank(scores, values or nil): each item gets values[rank], 0 past their end, or its rank. */
static int l_by_rank(lua_State *L) {
  lua_settop(L, 2);
  mr_matrix table = lua_isnil(L, 2) ? (mr_matrix){0} : mr_check_matrix_as(L, 2, MR_F64);
  const double *listed = table.data;
  size_t entries = mr_push_with_entries_of(L, 1)->scores.entries, count;
  double *values = mr_attach_values(L);
  const mr_ranked *best = mr_check_ranking(L, 1, SIZE_MAX, &count);
  for (size_t entry = 0; entry < entries; entry++) values[entry] = NAN;
  for (size_t i = 0; i < count; i++)
    values[best[i].entry] = !listed ? (double)i + 1 : i < table.rows * table.cols ? listed[i] : 0;
  return 1;
}

const luaL_Reg mr_ranking_functions[] = {
    {"top", l_top},
    {"best", l_best},
    {"by_rank", l_by_rank},
    {NULL, NULL},
};
