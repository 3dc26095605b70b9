#include "audio/loop_bodies.h"

const mr_spectrum_loops mr_spectrum_avx2 = MR_SPECTRUM_LOOPS;
