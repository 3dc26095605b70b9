/* moonreel.native.audio: the entry point. */
#include "bind/audio/audio.h"

int luaopen_moonreel_native_audio(lua_State *L) {
  mr_open_common(L);
  lua_newtable(L);
  mr_open_audio_features(L);
  mr_open_bic(L);
  return 1;
}
