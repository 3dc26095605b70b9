/* The parts of moonreel.native.audio. Each adds functions to the table on top of the stack. */
#ifndef MR_BIND_AUDIO_H
#define MR_BIND_AUDIO_H

#include "bind/common/bind.h"

void mr_open_audio_features(lua_State *L);
void mr_open_bic(lua_State *L);

#endif
