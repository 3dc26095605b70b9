/* The choice between the CPU and a card. */
#include "kernel/device.h"

#include "bind/codebook/codebook.h"

static const char *const names[] = {"auto", "cpu", "cuda", NULL}; /* in the order of mr_device */

static int l_choose_device(lua_State *L) {
  mr_device choice = luaL_checkoption(L, 1, NULL, names), previous = mr_chosen_device();
  mr_raise_unless_ok(L, mr_choose_device(choice));
  lua_pushstring(L, names[previous]);
  return 1;
}

static int l_device_in_use(lua_State *L) {
  mr_device device;
  char reason[MR_MESSAGE_SIZE];
  mr_raise_unless_ok(L, mr_device_in_use(&device, reason));
  lua_pushstring(L, names[device]);
  lua_pushstring(L, reason);
  return 2;
}

static int l_take_device_warning(lua_State *L) {
  char warning[MR_MESSAGE_SIZE];
  lua_pushstring(L, mr_take_device_warning(warning) ? warning : NULL);
  return 1;
}

void mr_open_device(lua_State *L) {
  static const luaL_Reg functions[] = {{"choose_device", l_choose_device},
                                       {"device_in_use", l_device_in_use},
                                       {"take_device_warning", l_take_device_warning},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
