#include "base/cpu.h"
#include "describe/global/loop_bodies.h"

const mr_global_loops mr_global_plain = MR_GLOBAL_LOOPS;

const mr_global_loops *mr_pick_global_loops(void) {
  return MR_PICK_AVX2(&mr_global_avx2, &mr_global_plain);
}
