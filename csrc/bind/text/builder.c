/* The TextBuilder type. */
#include "text/builder.h"

#include "bind/text/text.h"

#define BUILDER "moonreel.TextBuilder"

static mr_text_builder *check_builder(lua_State *L) {
  mr_text_builder *builder = luaL_checkudata(L, 1, BUILDER);
  luaL_argcheck(L, builder->index.parts[MR_REACH].data, 1, "the builder is finished or closed");
  return builder;
}

/* A step that fails leaves half a text behind, so it closes the builder. */
static int close_unless_ok(lua_State *L, mr_text_builder *builder, mr_status status) {
  if (status != MR_OK) mr_builder_free(builder);
  mr_raise_unless_ok(L, status);
  return 0;
}

static int l_builder(lua_State *L) {
  size_t documents = mr_check_size(L, 1, 0, INT32_MAX - 1);
  mr_text_builder *builder = mr_push_object(L, BUILDER, sizeof *builder);
  close_unless_ok(L, builder, mr_builder_start(builder, documents));
  return 1;
}

static int l_close(lua_State *L) {
  mr_builder_free(luaL_checkudata(L, 1, BUILDER));
  return 0;
}

static int l_add(lua_State *L) {
  mr_text_builder *builder = check_builder(L);
  size_t document = mr_check_size(L, 2, 1, builder->documents) - 1;
  return close_unless_ok(L, builder, mr_builder_add(builder, document, mr_check_text(L, 3)));
}

static int l_add_transcript(lua_State *L) {
  mr_text_builder *builder = check_builder(L);
  size_t first = mr_check_size(L, 2, 1, builder->documents) - 1;
  mr_matrix starts = mr_check_matrix_as(L, 3, MR_F64), times = mr_check_matrix_as(L, 5, MR_F64);
  size_t shots = starts.rows * starts.cols;
  luaL_argcheck(L, shots >= 1 && shots <= builder->documents - first, 3,
                "expected the starts of one or more shots, all among the documents");
  luaL_argcheck(L, times.cols == 2, 5, "expected a start and a stop for each cue");
  mr_transcript transcript = {mr_check_text(L, 4), times.data, times.rows,
                              starts.data,         first,      shots};
  return close_unless_ok(L, builder, mr_builder_add_transcript(builder, &transcript));
}

static int l_words(lua_State *L) {
  const mr_lexicon *words = &check_builder(L)->words;
  lua_createtable(L, (int)words->count, 0);
  for (size_t i = 0; i < words->count; i++) {
    mr_text word = mr_lexicon_get(words, i);
    lua_pushlstring(L, word.bytes, word.size);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int l_finish(lua_State *L) {
  mr_text_builder *builder = check_builder(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  size_t count = builder->words.count;
  mr_text *terms = mr_push_scratch(L, count, sizeof *terms);
  for (size_t i = 0; i < count; i++) {
    if (lua_rawgeti(L, 2, (lua_Integer)i + 1) != LUA_TSTRING || lua_rawlen(L, -1) == 0)
      mr_raise(L, "term %zu must be a string that is not empty", i + 1);
    terms[i] = mr_check_text(L, -1);
    lua_pop(L, 1);
  }
  close_unless_ok(L, builder, mr_builder_finish(builder, terms));
  mr_push_text_parts(L, &builder->index);
  mr_builder_free(builder);
  return 1;
}

void mr_open_text_builder(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"add", l_add},     {"add_transcript", l_add_transcript},
      {"words", l_words}, {"finish", l_finish},
      {"__gc", l_close},  {"__close", l_close},
      {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"builder", l_builder}, {NULL, NULL}};
  mr_define_type(L, BUILDER, methods);
  luaL_setfuncs(L, functions, 0);
}
