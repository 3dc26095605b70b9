/* Operators over the shots of videos. */
#include "rank/timeline.h"

#include <math.h>

#include "bind/rank/internal.h"

static const mr_items *check_shots(lua_State *L, bool timed) {
  const mr_items *items = mr_check_scores(L, 1)->items;
  if (items->count > 0 && (timed ? !items->start : !items->video))
    mr_raise(L, "these scores are not over a collection's shots, so they have no videos or times; "
                "s:over(collection) puts them there");
  return items;
}

/* spread(scores, before, after, decay, floor) */
static int l_spread(lua_State *L) {
  const mr_items *items = check_shots(L, false);
  mr_reach reach = {mr_check_size(L, 2, 0, MR_MAX_ITEMS), mr_check_size(L, 3, 0, MR_MAX_ITEMS),
                    mr_check_finite(L, 4), luaL_checknumber(L, 5)};
  if (!isfinite(reach.floor)) mr_raise(L, "infinite scores cannot be spread; normalise by rank");
  const mr_scores *scores = mr_check_stored(L, 1);
  mr_push_items_of(L, 1);
  const scores_box *spread;
  if (scores->positions) {
    mr_subset *subset = mr_push_subset(L, items->count);
    for (size_t entry = 0, first, last; entry < scores->entries; entry++)
      for (mr_reached(items, reach, scores->positions[entry], &first, &last); first <= last;
           first++)
        mr_include(subset, first);
    spread = mr_push_over_subset(L, -2, subset);
  } else {
    spread = mr_push_over_all(L, -1);
  }
  mr_raise_unless_ok(L, mr_spread(scores, reach, &spread->scores, mr_attach_values(L)));
  return 1;
}

/* best_nearby(scores, seconds, earlier) */
static int l_best_nearby(lua_State *L) {
  const mr_items *items = check_shots(L, true);
  double seconds = luaL_checknumber(L, 2);
  bool earlier = lua_toboolean(L, 3);
  const double *scores = mr_check_dense(L, 1)->values;
  mr_push_with_entries_of(L, 1);
  mr_raise_unless_ok(L, mr_best_nearby(items, scores, seconds, earlier, mr_attach_values(L)));
  return 1;
}

static int l_per_video(lua_State *L) {
  check_shots(L, false);
  size_t most = mr_check_size(L, 2, 0, SIZE_MAX);
  const mr_scores *scores = mr_check_stored(L, 1);
  mr_push_with_entries_of(L, 1);
  mr_raise_unless_ok(L, mr_per_video(scores, most, mr_attach_values(L)));
  return 1;
}

static int l_pool_videos(lua_State *L) {
  static const char *const pools[] = {"max", "mean", "min", "sum", NULL};
  const mr_items *items = check_shots(L, false);
  mr_pool pool = luaL_checkoption(L, 2, NULL, pools);
  const double *scores = mr_check_dense(L, 1)->values;
  mr_push_with_entries_of(L, 1);
  mr_pool_videos(items, scores, pool, mr_attach_values(L));
  return 1;
}

const luaL_Reg mr_timeline_functions[] = {
    {"spread", l_spread},
    {"best_nearby", l_best_nearby},
    {"per_video", l_per_video},
    {"pool_videos", l_pool_videos},
    {NULL, NULL},
};
