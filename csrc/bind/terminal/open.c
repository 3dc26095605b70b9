/* moonreel.native.terminal: line editing and pictures for the REPL. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "bind/terminal/terminal.h"
#include "terminal/sixel.h"
#include "terminal/tty.h"

static int l_device_attributes(lua_State *L) {
  char reply[512];
  lua_pushlstring(L, reply, mr_device_attributes(reply, sizeof reply));
  return 1;
}

static int l_size(lua_State *L) {
  struct winsize size = {0};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  lua_pushinteger(L, size.ws_col);
  lua_pushinteger(L, size.ws_xpixel);
  return 2;
}

static int l_sixel(lua_State *L) {
  mr_image image = mr_check_image(L, 1);
  uint8_t *band = mr_push_scratch(L, image.width, 6);
  char *text = mr_push_scratch(L, mr_sixel_capacity(image), 1);
  lua_pushlstring(L, text, mr_write_sixel(image, band, text));
  return 1;
}

int luaopen_moonreel_native_terminal(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"device_attributes", l_device_attributes},
      {"size", l_size},
      {"sixel", l_sixel},
      {NULL, NULL},
  };
  mr_open_common(L);
  luaL_newlib(L, functions);
  mr_open_line_editor(L);
  return 1;
}
