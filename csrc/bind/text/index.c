/* The TextReader type: the parts of an index, checked for their shapes. */
#include <stdlib.h>
#include <string.h>

#include "bind/text/text.h"
#include "text/bm25.h"
#include "text/lexicon.h"
#include "text/passages.h"

#define READER "moonreel.TextReader"

static const struct {
  const char *name;
  mr_type type;
  size_t cols;
} layout[MR_TEXT_PARTS] = {
    [MR_WORD_BYTES] = {"word_bytes", MR_U8, 1},
    [MR_WORD_STARTS] = {"word_starts", MR_I32, 1},
    [MR_WORD_COUNTS] = {"word_counts", MR_I32, 1},
    [MR_TERM_BYTES] = {"term_bytes", MR_U8, 1},
    [MR_TERM_STARTS] = {"term_starts", MR_I32, 1},
    [MR_TERM_WORDS] = {"term_words", MR_I32, 1},
    [MR_POSTING_STARTS] = {"posting_starts", MR_I32, 1},
    [MR_POSTING_DOCUMENTS] = {"posting_documents", MR_I32, 1},
    [MR_POSTING_COUNTS] = {"posting_counts", MR_I32, 1},
    [MR_TOKENS] = {"tokens", MR_I32, 1},
    [MR_PASSAGE_STARTS] = {"passage_starts", MR_I32, 1},
    [MR_PASSAGES] = {"passages", MR_I32, 2},
    [MR_LENGTHS] = {"lengths", MR_F32, 1},
    [MR_REACH] = {"reach", MR_U8, 2},
};

void mr_push_text_parts(lua_State *L, mr_text_index *index) {
  lua_createtable(L, 0, MR_TEXT_PARTS);
  for (size_t i = 0; i < MR_TEXT_PARTS; i++) {
    mr_matrix *part = &index->parts[i];
    memcpy(mr_push_matrix(L, part->type, part->rows, part->cols).data, part->data,
           mr_matrix_bytes(*part));
    lua_setfield(L, -2, layout[i].name);
    free(part->data);
    part->data = NULL;
  }
}

static int l_reader(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  mr_matrix *parts = ((mr_text_index *)mr_push_object(L, READER, sizeof(mr_text_index)))->parts;
  lua_createtable(L, MR_TEXT_PARTS, 0);
  for (size_t i = 0; i < MR_TEXT_PARTS; i++) {
    lua_getfield(L, 1, layout[i].name);
    const mr_matrix *part = luaL_testudata(L, -1, MR_MATRIX);
    if (!part || part->type != layout[i].type || part->cols != layout[i].cols)
      mr_raise(L, "not a text index: its part '%s' is missing or of another kind", layout[i].name);
    parts[i] = *part;
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setiuservalue(L, -2, 1);
  if (parts[MR_REACH].rows != parts[MR_LENGTHS].rows ||
      parts[MR_POSTING_STARTS].rows != parts[MR_TERM_WORDS].rows + 1 ||
      parts[MR_POSTING_COUNTS].rows != parts[MR_POSTING_DOCUMENTS].rows)
    mr_raise(L, "not a text index: the sizes of its parts disagree");
  return 1;
}

static const mr_text_index *check_reader(lua_State *L) { return luaL_checkudata(L, 1, READER); }

static size_t document_count(const mr_text_index *index) { return index->parts[MR_LENGTHS].rows; }

static int push_place(lua_State *L, mr_text_part bytes, mr_text_part starts) {
  const mr_matrix *parts = check_reader(L)->parts;
  bool equal;
  size_t place = mr_sorted_find(parts[bytes], parts[starts], mr_check_text(L, 2), &equal);
  lua_pushinteger(L, (lua_Integer)place + 1);
  lua_pushboolean(L, equal);
  return 2;
}

static int l_find_word(lua_State *L) { return push_place(L, MR_WORD_BYTES, MR_WORD_STARTS); }
static int l_find_term(lua_State *L) { return push_place(L, MR_TERM_BYTES, MR_TERM_STARTS); }

static int l_spread_lengths(lua_State *L) {
  const mr_text_index *index = check_reader(L);
  size_t window = mr_check_size(L, 2, 0, MR_MAX_WINDOW), filled = 0;
  float *lengths = mr_push_matrix(L, MR_F32, document_count(index), 1).data;
  lua_pushnumber(L, mr_spread_lengths(index, window, lengths));
  for (size_t i = 0; i < document_count(index); i++) filled += lengths[i] > 0;
  lua_pushinteger(L, (lua_Integer)filled);
  return 3;
}

/* Replaces the two columns on top of the stack by their first rows. */
static int return_first_rows(lua_State *L, size_t rows) {
  for (int i = 0; i < 2; i++) mr_push_view(L, mr_slice(mr_check_matrix(L, -2), 0, rows), -2);
  return 2;
}

/* Pushes the keys, or the numbers from 1, whose counts are not zero, and then those counts. */
static int return_counted(lua_State *L, const int32_t *keys, const int32_t *counts, size_t size) {
  size_t kept = 0;
  for (size_t i = 0; i < size; i++) kept += counts[i] != 0;
  int32_t *kept_keys = mr_push_matrix(L, MR_I32, kept, 1).data;
  int32_t *kept_counts = mr_push_matrix(L, MR_I32, kept, 1).data;
  for (size_t i = 0; i < size; i++) {
    if (!counts[i]) continue;
    *kept_keys++ = keys ? keys[i] : (int32_t)i + 1;
    *kept_counts++ = counts[i];
  }
  return 2;
}

static int l_phrase(lua_State *L) {
  const mr_text_index *index = check_reader(L);
  mr_phrase phrase;
  size_t size;
  phrase.terms = mr_check_indices(L, 2, index->parts[MR_TERM_WORDS].rows, &phrase.length);
  phrase.anchor = mr_check_size(L, 3, 1, phrase.length) - 1;
  const int32_t *documents = mr_check_indices(L, 4, document_count(index), &size);
  int32_t *counts = mr_push_scratch(L, size, sizeof *counts);
  mr_raise_unless_ok(L, mr_count_phrase(index, phrase, documents, size, counts));
  return return_counted(L, documents, counts, size);
}

static int l_terms_of(lua_State *L) {
  const mr_text_index *index = check_reader(L);
  size_t size, terms = index->parts[MR_TERM_WORDS].rows;
  const int32_t *documents = mr_check_indices(L, 2, document_count(index), &size);
  int32_t *holders = mr_push_scratch(L, terms, sizeof *holders);
  mr_raise_unless_ok(L, mr_count_holders(index, documents, size, holders));
  return return_counted(L, NULL, holders, terms);
}

static mr_postings *check_postings(lua_State *L, int first_arg, size_t *count) {
  mr_matrix weights = mr_check_matrix_as(L, first_arg + 2, MR_F32);
  size_t count_lists;
  const mr_matrix *documents = mr_check_matrices(L, first_arg, count);
  const mr_matrix *counts = mr_check_matrices(L, first_arg + 1, &count_lists);
  if (count_lists != *count || weights.rows * weights.cols != *count)
    mr_raise(L, "expected documents, counts and a weight for each term");
  mr_require_finite(L, weights, "the weights");
  mr_postings *terms = mr_push_scratch(L, *count, sizeof *terms);
  for (size_t i = 0; i < *count; i++) {
    size_t size = documents[i].rows * documents[i].cols;
    if (documents[i].type != MR_I32 || counts[i].type != MR_I32 ||
        counts[i].rows * counts[i].cols != size)
      mr_raise(L, "term %zu: documents and counts must be i32 matrices of one size", i + 1);
    terms[i] = (mr_postings){documents[i].data, counts[i].data, size, ((float *)weights.data)[i]};
  }
  return terms;
}

static int l_bm25(lua_State *L) {
  const mr_text_index *index = check_reader(L);
  mr_matrix lengths = mr_check_matrix_of(L, 5, MR_F32);
  luaL_argcheck(L, lengths.rows * lengths.cols == document_count(index), 5,
                "expected a length for each document");
  luaL_checktype(L, 6, LUA_TTABLE);
  mr_bm25 model = {.reach = index->parts[MR_REACH].data,
                   .lengths = lengths.data,
                   .documents = document_count(index),
                   .window = mr_size_field(L, 6, "window", 0, 0, MR_MAX_WINDOW),
                   .mean_length = mr_number_field(L, 6, "mean_length", 1, 1e-6, 1e12),
                   .k1 = mr_number_field(L, 6, "k1", 1, 0, 1000),
                   .b = mr_number_field(L, 6, "b", 1, 0, 1)};
  size_t count, found;
  const mr_postings *terms = check_postings(L, 2, &count);
  size_t bound = mr_bm25_bound(&model, terms, count);
  int32_t *documents = mr_push_matrix(L, MR_I32, bound, 1).data;
  float *scores = mr_push_matrix(L, MR_F32, bound, 1).data;
  mr_raise_unless_ok(L, mr_bm25_score(&model, terms, count, documents, scores, &found));
  return return_first_rows(L, found);
}

void mr_open_text_index(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"find_word", l_find_word},
      {"find_term", l_find_term},
      {"spread_lengths", l_spread_lengths},
      {"phrase", l_phrase},
      {"terms_of", l_terms_of},
      {"bm25", l_bm25},
      {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"reader", l_reader}, {NULL, NULL}};
  mr_define_type(L, READER, methods);
  luaL_setfuncs(L, functions, 0);
}
