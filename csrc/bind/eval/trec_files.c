/* The text of runs and qrels, to and from Scores and Judgements. */
#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "bind/eval/eval.h"
#include "eval/decimal.h"
#include "eval/lines.h"

#define LINES "moonreel.Lines"

static int l_free_lines(lua_State *L) {
  mr_free_lines(luaL_checkudata(L, 1, LINES));
  return 0;
}

/* For functions of (text, path, ...). */
static const mr_lines *push_parsed(lua_State *L, mr_status (*parse)(mr_lines *)) {
  mr_lines *lines = mr_push_object(L, LINES, sizeof *lines);
  lua_toclose(L, -1);
  lines->text = luaL_checklstring(L, 1, &lines->size);
  lines->path = luaL_checkstring(L, 2);
  mr_raise_unless_ok(L, parse(lines));
  return lines;
}

static mr_id id_of(const mr_lines *lines, mr_span span) {
  return (mr_id){lines->text + span.start, span.length};
}

static void push_span(lua_State *L, const mr_lines *lines, mr_span span) {
  lua_pushlstring(L, lines->text + span.start, span.length);
}

static size_t bytes_of_ids(const mr_lines *lines, mr_block block) {
  size_t bytes = 0;
  for (size_t i = 0; i < block.count; i++) bytes += lines->entries[block.first + i].id.length;
  return bytes;
}

static int l_parse_qrels(lua_State *L) {
  lua_settop(L, 2);
  const mr_lines *lines = push_parsed(L, mr_parse_qrels);
  lua_newtable(L);
  for (size_t t = 0; t < lines->topic_count; t++) {
    mr_raise_unless_ok(L, mr_check_interrupt());
    mr_block block = lines->topics[t];
    push_span(L, lines, block.topic);
    mr_judgements *judgements =
        mr_push_judgements(L, block.count, bytes_of_ids(lines, block), lines->stratified);
    for (size_t i = 0; i < block.count; i++) {
      mr_entry entry = lines->entries[block.first + i];
      if (mr_add_judgement(judgements, id_of(lines, entry.id), entry.grade, entry.stratum) != MR_OK)
        mr_raise(L, "%s:%zu: topic %.*s: %s", lines->path, mr_line_of(lines, entry.id),
                 MR_SHOWN(lines, block.topic), mr_message());
    }
    lua_rawset(L, -3);
  }
  lua_pushboolean(L, lines->stratified);
  return 2;
}

/* The second listing of a document that would rank highest, in any topic. */
typedef struct {
  mr_span topic, id;
  size_t rank; /* 0 if there is none */
} repeat;

static bool ranks_below(double score, mr_id id, double other_score, mr_id other_id) {
  return score != other_score ? score < other_score : mr_compare_ids(id, other_id) < 0;
}

static void note_repeat(const mr_lines *lines, mr_block block, mr_entry loser, repeat *highest) {
  size_t rank = 0;
  for (const mr_entry *e = lines->entries + block.first;
       e < lines->entries + block.first + block.count; e++)
    rank += !ranks_below(e->score, id_of(lines, e->id), loser.score, id_of(lines, loser.id));
  if (!highest->rank || rank < highest->rank) *highest = (repeat){block.topic, loser.id, rank};
}

/* `values` is scratch for a score of each entry. */
static void push_topic_scores(lua_State *L, const mr_lines *lines, mr_block block, bool keep_last,
                              double *values, repeat *highest) {
  mr_items *items = mr_push_items(L, block.count, bytes_of_ids(lines, block));
  mr_entry best_loser = {.id.length = 0};
  for (size_t i = 0; i < block.count; i++) {
    mr_entry entry = lines->entries[block.first + i];
    size_t known = items->count, position = mr_add_item(items, id_of(lines, entry.id));
    if (position < known) {
      mr_entry loser = {.id = entry.id, .score = fmin(entry.score, values[position])};
      if (!best_loser.id.length || ranks_below(best_loser.score, id_of(lines, best_loser.id),
                                               loser.score, id_of(lines, loser.id)))
        best_loser = loser;
      if (!keep_last) entry.score = fmax(entry.score, values[position]);
    }
    values[position] = entry.score;
  }
  if (best_loser.id.length) note_repeat(lines, block, best_loser, highest);
  memcpy(mr_push_dense(L, -1), values, items->count * sizeof *values);
  lua_remove(L, -2);
}

static void push_repeat(lua_State *L, const mr_lines *lines, repeat found) {
  lua_createtable(L, 0, 4);
  push_span(L, lines, found.topic);
  lua_setfield(L, -2, "topic");
  push_span(L, lines, found.id);
  lua_setfield(L, -2, "id");
  lua_pushinteger(L, (lua_Integer)mr_line_of(lines, found.id));
  lua_setfield(L, -2, "line");
  lua_pushinteger(L, (lua_Integer)found.rank);
  lua_setfield(L, -2, "rank");
}

static int l_parse_run(lua_State *L) {
  lua_settop(L, 3);
  const mr_lines *lines = push_parsed(L, mr_parse_run);
  size_t longest = 0;
  for (size_t t = 0; t < lines->topic_count; t++) longest = mr_max(longest, lines->topics[t].count);
  double *values = mr_push_scratch(L, longest, sizeof *values);
  repeat highest = {0};
  lua_createtable(L, 0, 3);
  int run = lua_gettop(L), topics = run + 1, scores = run + 2;
  lua_newtable(L);
  lua_newtable(L);
  for (size_t t = 0; t < lines->topic_count; t++) {
    mr_raise_unless_ok(L, mr_check_interrupt());
    push_span(L, lines, lines->topics[t].topic);
    lua_pushvalue(L, -1);
    lua_rawseti(L, topics, (lua_Integer)t + 1);
    push_topic_scores(L, lines, lines->topics[t], lua_toboolean(L, 3), values, &highest);
    lua_rawset(L, scores);
  }
  lua_setfield(L, run, "scores");
  lua_setfield(L, run, "topics");
  push_span(L, lines, lines->tag);
  lua_setfield(L, run, "name");
  if (highest.rank) push_repeat(L, lines, highest);
  return highest.rank ? 2 : 1;
}

static char *put(char *at, const char *bytes, size_t length, char separator) {
  at = mempcpy(at, bytes, length);
  *at = separator;
  return at + 1;
}

static char *put_number(char *at, double value) {
  at += mr_write_decimal(value, at);
  *at = ' ';
  return at + 1;
}

static void require_one_word(lua_State *L, mr_id id) {
  bool broken = id.length == 0;
  for (size_t i = 0; i < id.length; i++) broken |= (unsigned char)id.bytes[i] <= ' ';
  if (broken)
    mr_raise(L, "the document id '%.*s' cannot be written: it must be one word",
             (int)mr_min(id.length, 200), id.bytes);
}

static int l_format_results(lua_State *L) {
  size_t topic_length, tag_length, count;
  const char *topic = luaL_checklstring(L, 2, &topic_length),
             *tag = luaL_checklstring(L, 3, &tag_length);
  bool by_rank = lua_toboolean(L, 5);
  const mr_ranked *best = mr_check_ranking(L, 1, mr_check_size(L, 4, 0, SIZE_MAX), &count);
  const mr_items *items = mr_check_scores(L, 1)->items;
  size_t room = count * (topic_length + tag_length + 2 * MR_DECIMAL_SIZE + sizeof " Q0   \n");
  for (size_t i = 0; i < count; i++) room += mr_item_id(items, best[i].position).length;
  char *text = mr_push_scratch(L, room, 1), *at = text;
  best = mr_check_ranking(L, 1, count, &count); /* a finaliser may have replaced the kept list */
  for (size_t i = 0; i < count; i++) {
    mr_id id = mr_item_id(items, best[i].position);
    require_one_word(L, id);
    at = put(put(put(at, topic, topic_length, ' '), "Q0", 2, ' '), id.bytes, id.length, ' ');
    at = put_number(put_number(at, (double)(i + 1)), by_rank ? (double)(count - i) : best[i].score);
    at = put(at, tag, tag_length, '\n');
  }
  lua_pushlstring(L, text, (size_t)(at - text));
  return 1;
}

void mr_open_trec_files(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"__close", l_free_lines}, {"__gc", l_free_lines}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"parse_qrels", l_parse_qrels},
                                       {"parse_run", l_parse_run},
                                       {"format_results", l_format_results},
                                       {NULL, NULL}};
  mr_define_type(L, LINES, methods);
  luaL_setfuncs(L, functions, 0);
}
