/* The one flag that Ctrl-C sets and long loops poll. */
#ifndef MR_BASE_INTERRUPT_H
#define MR_BASE_INTERRUPT_H

#include <stdbool.h>

#include "base/status.h"

/* Safe in a signal handler. */
void mr_set_interrupted(bool interrupted);

/* While held, an interrupt waits instead of failing calls. Returns the previous setting. */
bool mr_hold_interrupts(bool held);

/* For a thread that serves beside the user's work: from now on it neither sees interrupts nor
 * holds them. */
void mr_ignore_interrupts(void);

/* MR_EINTERRUPTED once the user has asked to stop. Poll it about every 50 ms of work. */
mr_status mr_check_interrupt(void);

#endif
