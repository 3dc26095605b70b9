/* moonreel.native.base: process-wide settings, and the entry point. */
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "base/cpu.h"
#include "base/parallel.h"
#include "bind/base/base.h"

static const char *const variant_names[] = {"plain", "avx2", "vnni", "neon", NULL};
static const unsigned variant_features[] = {0, MR_CPU_AVX2, MR_CPU_AVX2 | MR_CPU_VNNI, MR_CPU_NEON};

static int l_threads(lua_State *L) {
  size_t previous = mr_threads();
  mr_set_threads(mr_optional_size(L, 1, previous, 1, MR_MAX_THREADS));
  lua_pushinteger(L, (lua_Integer)previous);
  return 1;
}

static int l_variants(lua_State *L) {
  lua_newtable(L);
  for (int i = 0; variant_names[i]; i++) {
    if (variant_features[i] & ~mr_cpu_detected()) continue;
    lua_pushstring(L, variant_names[i]);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  return 1;
}

static int l_use_variant(lua_State *L) {
  bool best = lua_isnoneornil(L, 1);
  mr_cpu_allow(best ? ~0U : variant_features[luaL_checkoption(L, 1, NULL, variant_names)]);
  return 0;
}

static int l_clock(lua_State *L) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
  return 1;
}

/* A signal ends the wait early. */
static int l_sleep(lua_State *L) {
  double seconds = luaL_checknumber(L, 1);
  luaL_argcheck(L, seconds >= 0 && seconds <= 86400, 1, "expected 0 to 86400 seconds");
  time_t whole = (time_t)seconds;
  nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
  return 0;
}

static int l_peak_memory(lua_State *L) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  lua_pushinteger(L, (lua_Integer)usage.ru_maxrss * 1024);
  return 1;
}

int luaopen_moonreel_native_base(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"threads", l_threads}, {"variants", l_variants},       {"use_variant", l_use_variant},
      {"clock", l_clock},     {"peak_memory", l_peak_memory}, {"sleep", l_sleep},
      {NULL, NULL},
  };
  mr_open_common(L);
  luaL_newlib(L, functions);
  mr_open_constructors(L);
  mr_open_files(L);
  mr_open_interrupts(L);
  mr_open_random(L);
  return 1;
}
