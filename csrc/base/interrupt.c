#include "base/interrupt.h"

#include <stdatomic.h>

static atomic_bool requested, holding;

void mr_set_interrupted(bool interrupted) { requested = interrupted; }

bool mr_hold_interrupts(bool held) { return atomic_exchange(&holding, held); }

mr_status mr_check_interrupt(void) {
  return requested && !holding ? mr_fail(MR_EINTERRUPTED, "interrupted") : MR_OK;
}
