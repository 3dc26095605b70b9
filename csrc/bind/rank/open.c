/* moonreel.native.rank: plain functions, from which moonreel.scores makes methods and operators. */
#include "bind/rank/internal.h"

static void export_metatable(lua_State *L, const char *type, const char *field) {
  mr_define_type(L, type, (const luaL_Reg[]){{NULL, NULL}});
  luaL_getmetatable(L, type);
  lua_setfield(L, -2, field);
}

int luaopen_moonreel_native_rank(lua_State *L) {
  mr_open_common(L);
  lua_newtable(L);
  export_metatable(L, MR_ITEMS, "items_metatable");
  export_metatable(L, MR_SCORES, "scores_metatable");
  luaL_setfuncs(L, mr_items_functions, 0);
  luaL_setfuncs(L, mr_scores_functions, 0);
  luaL_setfuncs(L, mr_align_functions, 0);
  luaL_setfuncs(L, mr_algebra_functions, 0);
  luaL_setfuncs(L, mr_ranking_functions, 0);
  luaL_setfuncs(L, mr_timeline_functions, 0);
  luaL_setfuncs(L, mr_voting_functions, 0);
  return 1;
}
