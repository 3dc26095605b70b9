/* Aggregates of a list of Scores. */
#include "rank/voting.h"

#include "bind/rank/internal.h"

/* Leaves the Scores for the result on top of the stack. */
static const mr_scores **check_sources(lua_State *L, size_t *count) {
  int first = lua_gettop(L) + 1;
  *count = mr_push_aligned(L, 1);
  const mr_scores **sources = mr_push_scratch(L, *count, sizeof(mr_scores *));
  for (size_t i = 0; i < *count; i++) sources[i] = mr_check_stored(L, first + (int)i);
  mr_push_with_entries_of(L, first);
  return sources;
}

static int l_median(lua_State *L) {
  size_t count;
  const mr_scores **sources = check_sources(L, &count);
  mr_raise_unless_ok(L, mr_median(sources, count, mr_attach_values(L)));
  return 1;
}

/* majority(list of ranks, weights) */
static int l_majority(lua_State *L) {
  mr_matrix weights = mr_check_matrix_as(L, 2, MR_F64);
  mr_require_finite(L, weights, "the weights");
  size_t count;
  const mr_scores **sources = check_sources(L, &count);
  luaL_argcheck(L, weights.rows * weights.cols == count, 2, "expected a weight for each source");
  mr_raise_unless_ok(L, mr_majority(sources, weights.data, count, mr_attach_values(L)));
  return 1;
}

const luaL_Reg mr_voting_functions[] = {
    {"median", l_median},
    {"majority", l_majority},
    {NULL, NULL},
};
