/* Items and Scores for other modules, which set NAME_USES := rank. Their Lua side requires
 * moonreel.scores, which defines the two types. */
#ifndef MR_BIND_RANK_H
#define MR_BIND_RANK_H

#include "bind/common/bind.h"
#include "rank/order.h"

#define MR_ITEMS "moonreel.Items"
#define MR_SCORES "moonreel.Scores"

/* Pushes an empty, indexed set with room for so many ids of so many bytes in all. Fill it with
 * mr_add_item before making Scores over it. */
mr_items *mr_push_items(lua_State *L, size_t most_items, size_t most_bytes);

mr_items *mr_check_items(lua_State *L, int arg);

/* Pushes Scores over the Items at `items`, and returns a value for each item, to be filled. */
double *mr_push_dense(lua_State *L, int items);

const mr_scores *mr_check_scores(lua_State *L, int arg);

/* Pushes the Items of the Scores at `arg`: a key under which to cache what depends on ids alone. */
void mr_push_items_of(lua_State *L, int arg);

/* The best `wanted` (SIZE_MAX for all) of the Scores at `arg`, in order. The Scores keep the list
 * until they are asked for a longer one. */
const mr_ranked *mr_check_ranking(lua_State *L, int arg, size_t wanted, size_t *count);

#endif
