#include "base/interrupt.h"

#include <stdatomic.h>

static atomic_bool requested, holding;
static _Thread_local bool ignoring;

void mr_set_interrupted(bool interrupted) { requested = interrupted; }

bool mr_hold_interrupts(bool held) { return !ignoring && atomic_exchange(&holding, held); }

void mr_ignore_interrupts(void) { ignoring = true; }

mr_status mr_check_interrupt(void) {
  return requested && !holding && !ignoring ? mr_fail(MR_EINTERRUPTED, "interrupted") : MR_OK;
}
