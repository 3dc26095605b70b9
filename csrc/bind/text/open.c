/* moonreel.native.text: words and stems, and the entry point. */
#include "bind/text/text.h"

mr_text mr_check_text(lua_State *L, int arg) {
  mr_text text;
  text.bytes = luaL_checklstring(L, arg, &text.size);
  return text;
}

static int l_words(lua_State *L) {
  mr_text text = mr_check_text(L, 1);
  lua_newtable(L);
  lua_newtable(L);
  size_t unspaced_end = SIZE_MAX;
  lua_Integer count = 0;
  for (mr_word word = {.end = 0}; mr_next_word(text, &word);) {
    lua_pushlstring(L, word.bytes, word.size);
    lua_rawseti(L, -3, ++count);
    lua_pushboolean(L, word.unspaced && word.first == unspaced_end);
    lua_rawseti(L, -2, count);
    unspaced_end = word.unspaced ? word.end : SIZE_MAX;
  }
  return 2;
}

static int l_stem(lua_State *L) {
  mr_text given = mr_check_text(L, 1);
  const char *language = luaL_checkstring(L, 2);
  mr_word word = {.end = 0};
  if (mr_next_word(given, &word)) mr_raise_unless_ok(L, mr_stem(language, &word));
  lua_pushlstring(L, word.bytes, word.size);
  return 1;
}

int luaopen_moonreel_native_text(lua_State *L) {
  static const luaL_Reg functions[] = {{"words", l_words}, {"stem", l_stem}, {NULL, NULL}};
  mr_open_common(L);
  luaL_newlib(L, functions);
  mr_open_text_builder(L);
  mr_open_text_index(L);
  return 1;
}
