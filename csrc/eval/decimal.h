/* Scores as text, exactly. strtod and printf would take most of the time that a run file costs, so
 * ordinary magnitudes go through 128-bit integers and only the rest through the C library. */
#ifndef MR_EVAL_DECIMAL_H
#define MR_EVAL_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>

enum { MR_DECIMAL_SIZE = 32 };

/* The nearest double. False unless all of the text is a number; NaN is none. */
bool mr_read_decimal(const char *text, size_t length, double *value);

/* Text that reads back as the same double, with no more digits than that needs, if 15 or fewer do.
 * Returns its length. */
size_t mr_write_decimal(double value, char out[MR_DECIMAL_SIZE]);

/* Nine digits or so, which read back as the same float. Returns their length. */
size_t mr_write_float(float value, char out[MR_DECIMAL_SIZE]);

#endif
