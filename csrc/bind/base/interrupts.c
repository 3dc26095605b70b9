/* Turns Ctrl-C into the error "interrupted", in C loops and in Lua code alike. */
#include <signal.h>
#include <stdatomic.h>

#include "base/interrupt.h"
#include "bind/base/base.h"

static lua_State *_Atomic watched;

static void raise_in_lua(lua_State *L, lua_Debug *event) {
  (void)event;
  lua_sethook(L, NULL, 0, 0);
  mr_raise_unless_ok(L, mr_check_interrupt());
}

/* Lua allows lua_sethook in a signal handler for this purpose. */
static void on_interrupt(int number) {
  (void)number;
  mr_set_interrupted(true);
  lua_State *L = watched;
  if (L) lua_sethook(L, raise_in_lua, LUA_MASKCOUNT, 1); // NOLINT(bugprone-signal-handler)
}

static int call_arguments(lua_State *L) { return lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0); }

static int l_interruptible(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  struct sigaction ours = {.sa_handler = on_interrupt}, previous;
  lua_State *outer = atomic_exchange(&watched, L);
  sigaction(SIGINT, &ours, &previous);
  int status = call_arguments(L);
  sigaction(SIGINT, &previous, NULL);
  watched = outer;
  if (!outer) mr_set_interrupted(false);
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int l_uninterrupted(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  bool held = mr_hold_interrupts(true);
  int status = call_arguments(L);
  mr_hold_interrupts(held);
  if (status != LUA_OK) return lua_error(L);
  mr_raise_unless_ok(L, mr_check_interrupt());
  return lua_gettop(L);
}

void mr_open_interrupts(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"interruptible", l_interruptible}, {"uninterrupted", l_uninterrupted}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
