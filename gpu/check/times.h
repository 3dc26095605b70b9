#ifndef MR_GPU_CHECK_TIMES_H
#define MR_GPU_CHECK_TIMES_H

#include "../tiles.h"

/* Prints the card's times, transfers included, beside the CPU's on all cores. */
mr_status mr_print_times(const mr_kernels *card, const mr_card_facts *facts);

#endif
