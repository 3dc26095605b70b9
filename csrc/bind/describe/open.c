#include "bind/describe/describe.h"

int luaopen_moonreel_native_describe(lua_State *L) {
  mr_open_common(L);
  lua_newtable(L);
  mr_open_local_descriptors(L);
  return 1;
}
