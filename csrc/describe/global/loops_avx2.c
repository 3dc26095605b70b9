#include "describe/global/loop_bodies.h"

const mr_global_loops mr_global_avx2 = MR_GLOBAL_LOOPS;
