/* The terminal on standard input and output. */
#ifndef MR_TERMINAL_TTY_H
#define MR_TERMINAL_TTY_H

#include <stddef.h>

/* Asks the terminal what it can do, and waits half a second at most for each byte of the reply.
 * Returns its length. */
size_t mr_device_attributes(char *reply, size_t capacity);

#endif
