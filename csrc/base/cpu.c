#include "base/cpu.h"

#include <stdatomic.h>

static atomic_uint allowed = ~0U;

unsigned mr_cpu_detected(void) {
#if defined(__x86_64__)
  /* Every processor with AVX2 and FMA also has F16C. */
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return 0;
  bool vnni = __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
              __builtin_cpu_supports("avx512vl");
  return MR_CPU_AVX2 | (vnni ? MR_CPU_VNNI : 0);
#elif defined(__aarch64__)
  return MR_CPU_NEON;
#else
  return 0;
#endif
}

unsigned mr_cpu_allow(unsigned features) { return atomic_exchange(&allowed, features); }

bool mr_cpu_has(mr_cpu_feature feature) { return mr_cpu_detected() & allowed & feature; }
