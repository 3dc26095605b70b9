/* What the files of this folder share. */
#ifndef MR_BIND_EVAL_H
#define MR_BIND_EVAL_H

#include "bind/rank/rank.h"
#include "eval/pool.h"

#define JUDGEMENTS "moonreel.Judgements"
#define JUDGED "moonreel.Judged"

/* One topic's judgements. The user value is the Items of the documents. */
typedef struct {
  mr_items *documents;
  uint16_t *verdict_of; /* by position */
  mr_pool pool;
  mr_verdict room[];
} mr_judgements;

/* Pushes empty judgements with room for so many ids of so many bytes in all. */
mr_judgements *mr_push_judgements(lua_State *L, size_t ids, size_t bytes, bool stratified);

/* MR_EDATA, with a message that names no file, for a repeated document or too many grades. */
mr_status mr_add_judgement(mr_judgements *judgements, mr_id id, int32_t grade, uint32_t stratum);

static inline uint16_t mr_verdict_of(const mr_judgements *judgements, mr_id id) {
  int32_t position = mr_find_item(judgements->documents, id);
  return position == MR_NO_ITEM ? 0 : judgements->verdict_of[position];
}

/* Pushes the first `depth` results of the Scores (or nil) at `scores`, judged by those at
 * `judgements`. */
mr_judged *mr_push_judged(lua_State *L, int judgements, int scores, size_t depth);

/* Pushes a list of the grades of the first `count` results. */
void mr_push_grades(lua_State *L, const mr_judged *ranking, size_t count);

/* Each defines its types, and adds its functions to the table on top of the stack. */
void mr_open_judgements(lua_State *L);
void mr_open_judged(lua_State *L);
void mr_open_trec_files(lua_State *L);

#endif
