#include "bind/store/store.h"

int luaopen_moonreel_native_store(lua_State *L) {
  mr_open_common(L);
  lua_newtable(L);
  mr_open_database(L);
  mr_open_rows(L);
  mr_open_nearest(L);
  return 1;
}
