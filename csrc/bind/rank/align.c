/* Gives several Scores the same entries, so that operators can work place by place. */
#include <math.h>

#include "bind/rank/internal.h"

enum { MOST_SOURCES = 10000 };

static bool same_entries(const mr_scores *a, const mr_scores *b) {
  return a->items == b->items && a->positions == b->positions;
}

void mr_push_projection(lua_State *L, int from, int onto) {
  const scores_box *source = mr_check_box(L, from);
  if (same_entries(&source->scores, mr_check_scores(L, onto))) {
    lua_pushvalue(L, from);
    return;
  }
  from = lua_absindex(L, from);
  scores_box *box = mr_push_with_entries_of(L, onto);
  mr_raise_unless_ok(L, mr_project(&source->scores, &box->scores, mr_attach_values(L)));
  box->scores.outside = source->scores.outside;
  box->floor = source->floor;
  lua_getiuservalue(L, from, SLOT_ORIGIN);
  lua_setiuservalue(L, -2, SLOT_ORIGIN);
}

const mr_scores *mr_check_dense(lua_State *L, int arg) {
  mr_push_items_of(L, arg);
  mr_push_over_all(L, -1);
  mr_push_projection(L, arg, -1);
  lua_replace(L, arg);
  lua_pop(L, 2);
  return mr_check_stored(L, arg);
}

/* The source whose set is likeliest to hold the others: shots before documents, then by size. */
static int widest(lua_State *L, int first, int end) {
  int best = first;
  for (int arg = first; arg < end; arg++) {
    const mr_items *a = mr_check_scores(L, arg)->items, *b = mr_check_scores(L, best)->items;
    if (!a->video != !b->video ? a->video != NULL : a->count > b->count) best = arg;
  }
  return best;
}

/* False if the scores have an item that the set lacks. With no subset, it only checks. */
static bool include_in(lua_State *L, const mr_scores *scores, mr_items *items, mr_subset *subset) {
  bool foreign = scores->items != items;
  if (!foreign && !subset) return true;
  if (foreign) mr_raise_unless_ok(L, mr_index_items(items));
  for (size_t entry = 0; entry < scores->entries; entry++) {
    int32_t position = mr_position_of(scores, entry);
    if (foreign) position = mr_find_item(items, mr_item_id(scores->items, position));
    if (position == MR_NO_ITEM) {
      if (!isnan(mr_score_at(scores, entry))) return false;
    } else if (subset) {
      mr_include(subset, position);
    }
  }
  return true;
}

/* Pushes Scores, without values, over a new set of the items that any source has an entry for. */
static void push_over_union(lua_State *L, int first, int end) {
  size_t count = 0, bytes = 0;
  for (int arg = first; arg < end; arg++) {
    const mr_scores *scores = mr_check_scores(L, arg);
    count += scores->entries;
    for (size_t entry = 0; entry < scores->entries; entry++)
      bytes += mr_item_id(scores->items, mr_position_of(scores, entry)).length;
  }
  mr_items *items = mr_push_items(L, count, bytes);
  for (int arg = first; arg < end; arg++) {
    const mr_scores *scores = mr_check_scores(L, arg);
    for (size_t entry = 0; entry < scores->entries; entry++)
      mr_add_item(items, mr_item_id(scores->items, mr_position_of(scores, entry)));
  }
  mr_push_over_all(L, -1);
}

/* Leaves Scores with the common entries on top of the stack. */
static void push_common_entries(lua_State *L, int first, int end) {
  mr_push_items_of(L, widest(L, first, end));
  int set = lua_gettop(L);
  mr_items *items = mr_check_items(L, set);
  bool dense = false, held = true;
  for (int arg = first; arg < end; arg++) {
    const mr_scores *scores = mr_check_scores(L, arg);
    dense |= scores->items == items && !scores->positions;
  }
  mr_subset *subset = dense ? NULL : mr_push_subset(L, items->count);
  for (int arg = first; held && arg < end; arg++)
    held = include_in(L, mr_check_scores(L, arg), items, subset);
  if (!held)
    push_over_union(L, first, end);
  else if (subset)
    mr_push_over_subset(L, set, subset);
  else
    mr_push_over_all(L, set);
}

void mr_align(lua_State *L, int first, int count) {
  int end = first + count, top = lua_gettop(L);
  bool aligned = true;
  for (int arg = first + 1; arg < end; arg++)
    aligned &= same_entries(mr_check_scores(L, first), mr_check_scores(L, arg));
  if (aligned) return;
  push_common_entries(L, first, end);
  for (int arg = first; arg < end; arg++) {
    mr_push_projection(L, arg, -1);
    lua_replace(L, arg);
  }
  lua_settop(L, top);
}

int mr_push_aligned(lua_State *L, int list) {
  luaL_checktype(L, list, LUA_TTABLE);
  size_t count = lua_rawlen(L, list);
  if (count < 1 || count > MOST_SOURCES)
    mr_raise(L, "expected a list of 1 to %d Scores, got %zu", MOST_SOURCES, count);
  luaL_checkstack(L, (int)count + LUA_MINSTACK, NULL);
  for (size_t i = 1; i <= count; i++) {
    lua_rawgeti(L, list, (lua_Integer)i);
    if (!luaL_testudata(L, -1, MR_SCORES))
      mr_raise(L, "source %zu is a %s, not Scores", i, luaL_typename(L, -1));
  }
  mr_align(L, lua_gettop(L) + 1 - (int)count, (int)count);
  return (int)count;
}

static int l_align(lua_State *L) {
  int count = mr_push_aligned(L, 1);
  lua_createtable(L, count, 0);
  lua_replace(L, 1);
  for (int i = count; i > 0; i--) lua_rawseti(L, 1, i);
  lua_settop(L, 1);
  return 1;
}

/* project(scores, onto), where onto is Scores or a whole item set */
static int l_project(lua_State *L) {
  lua_settop(L, 2);
  if (luaL_testudata(L, 2, MR_ITEMS)) mr_push_over_all(L, 2);
  mr_push_projection(L, 1, -1);
  return 1;
}

const luaL_Reg mr_align_functions[] = {{"align", l_align}, {"project", l_project}, {NULL, NULL}};
