/* GNU Readline, with completion from Lua and a Ctrl-C that abandons the line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <readline/history.h>
#include <readline/readline.h>

#include "base/interrupt.h"
#include "bind/terminal/terminal.h"

enum { COMPLETER = 2, BACKGROUND = 3 };         /* their places among read_line's arguments */
enum { USUAL_POLL = 100000, BRIEF_POLL = 500 }; /* microseconds that Readline waits for a key */

/* Readline's callbacks take no context. */
static lua_State *reader;

static int between_keys(void) {
  if (lua_isfunction(reader, BACKGROUND)) {
    lua_pushvalue(reader, BACKGROUND);
    if (lua_pcall(reader, 0, 0, 0) != LUA_OK) {
      /* Raising Ctrl-C clears its flag. */
      const char *problem = lua_type(reader, -1) == LUA_TSTRING ? lua_tostring(reader, -1) : "";
      if (strcmp(problem, "interrupted") == 0) mr_set_interrupted(true);
      lua_pop(reader, 1);
    }
  }
  if (mr_check_interrupt() != MR_OK) rl_done = 1;
  return 0;
}

/* Copies the strings of the list on top of the stack, one a call. Readline frees them. */
static char *next_match(const char *word, int index) {
  (void)word;
  bool is_string = lua_rawgeti(reader, -1, index + 1) == LUA_TSTRING;
  char *match = is_string ? strdup(lua_tostring(reader, -1)) : NULL;
  lua_pop(reader, 1);
  return match;
}

static int call_completer(lua_State *L) {
  lua_pushstring(L, rl_line_buffer);
  lua_insert(L, 2);
  lua_call(L, 3, 1);
  return 1;
}

/* No Lua error may unwind through Readline, so a completer that fails offers nothing. */
static char **complete(const char *word, int start, int end) {
  rl_attempted_completion_over = 1;
  rl_completion_suppress_append = 1;
  lua_pushcfunction(reader, call_completer);
  lua_pushvalue(reader, COMPLETER);
  lua_pushinteger(reader, start + 1);
  lua_pushinteger(reader, end);
  bool listed = lua_pcall(reader, 3, 1, 0) == LUA_OK && lua_istable(reader, -1);
  char **matches = listed ? rl_completion_matches(word, next_match) : NULL;
  lua_pop(reader, 1);
  return matches;
}

static int l_read_line(lua_State *L) {
  const char *prompt = luaL_checkstring(L, 1);
  luaL_checktype(L, COMPLETER, LUA_TFUNCTION);
  if (reader) return luaL_error(L, "a line is already being read");
  rl_readline_name = "moonreel";
  rl_completer_word_break_characters = " \t\n\"'.:/,;=<>+-*()[]{}&|~#";
  rl_basic_quote_characters = ""; /* the completer closes strings itself */
  rl_attempted_completion_function = complete;
  rl_event_hook = between_keys;
  lua_settop(L, BACKGROUND);
  rl_set_keyboard_input_timeout(lua_isfunction(L, BACKGROUND) ? BRIEF_POLL : USUAL_POLL);
  reader = L;
  char *line = readline(prompt);
  reader = NULL;
  rl_attempted_completion_function = NULL;
  rl_event_hook = NULL;
  lua_pushstring(L, line);
  free(line);
  mr_raise_unless_ok(L, mr_check_interrupt());
  return 1;
}

static int l_add_history(lua_State *L) {
  add_history(luaL_checkstring(L, 1));
  return 0;
}

void mr_open_line_editor(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"read_line", l_read_line}, {"add_history", l_add_history}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
