/* What the files of this folder share. */
#ifndef MR_BIND_RANK_INTERNAL_H
#define MR_BIND_RANK_INTERNAL_H

#include "bind/rank/rank.h"
#include "rank/subset.h"

/* The userdata behind a Scores. Its values never change; its caches do. */
typedef struct {
  mr_scores scores;
  double floor; /* what absence is worth in a sum; NaN until that is known */
  size_t uses;  /* as an operand, while it is a formula */
  bool summarised;
  mr_summary summary;
  const mr_ranked *ranking;
  size_t ranked, ranking_asked;
} scores_box;

/* Its user values, most of which keep borrowed memory alive. */
enum { SLOT_ITEMS = 1, SLOT_POSITIONS, SLOT_VALUES, SLOT_X, SLOT_Y, SLOT_RANKING, SLOT_ORIGIN };

scores_box *mr_check_box(lua_State *L, int arg);

/* These three push Scores that have no values yet. This one has an entry for every item. */
scores_box *mr_push_over_all(lua_State *L, int items);
scores_box *mr_push_over_subset(lua_State *L, int items, mr_subset *subset);
scores_box *mr_push_with_entries_of(lua_State *L, int scores);

/* Gives the Scores on top of the stack values for the caller to fill. */
double *mr_attach_values(lua_State *L);

/* Stores the values of the Scores at `arg`, if they are not stored as doubles already. */
const mr_scores *mr_check_stored(lua_State *L, int arg);

/* Replaces the Scores at `arg` with equal ones that store a value for every item. */
const mr_scores *mr_check_dense(lua_State *L, int arg);

/* Pushes the scores that `from` has for the entries of `onto`. */
void mr_push_projection(lua_State *L, int from, int onto);

/* Replaces `count` Scores, from `first` on the stack, with equal ones that have the same entries.
 */
void mr_align(lua_State *L, int first, int count);

/* Pushes the members of a list of Scores, aligned, and returns their number. */
int mr_push_aligned(lua_State *L, int list);

mr_subset *mr_push_subset(lua_State *L, size_t items);

/* NaN becomes nil. */
void mr_push_score(lua_State *L, double score);

void mr_push_id(lua_State *L, const mr_items *items, size_t position);

/* The position of the id at `arg`, or MR_NO_ITEM. */
int32_t mr_check_position(lua_State *L, int arg, mr_items *items);

extern const luaL_Reg mr_items_functions[], mr_scores_functions[], mr_align_functions[],
    mr_algebra_functions[], mr_ranking_functions[], mr_timeline_functions[], mr_voting_functions[];

#endif
