/* Working memory that is checked for overflow and freed when its variable leaves scope. */
#ifndef MR_BASE_MEMORY_H
#define MR_BASE_MEMORY_H

#include <stddef.h>

enum { MR_ALIGNMENT = 64 };

/* count * size bytes, aligned for any vector load, or NULL. Release with free(). */
void *mr_allocate(size_t count, size_t size);
void *mr_allocate_zeroed(size_t count, size_t size);

/* Asks for huge pages within fresh memory, whose first touch is otherwise a fault every 4 kB. */
void mr_prefer_huge_pages(void *memory, size_t bytes);

void mr_free_variable(void *address_of_pointer);

/* `MR_SCOPED float *sums = mr_allocate(...)` is freed on every return. Not for bind/, where a
 * Lua error jumps past it. */
#define MR_SCOPED __attribute__((cleanup(mr_free_variable)))

/* Hands out the next `count` values of one allocation. */
static inline double *mr_carve(double **next, size_t count) { return (*next += count) - count; }

static inline size_t mr_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t mr_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t mr_ceil_div(size_t a, size_t b) { return (a + b - 1) / b; }
static inline size_t mr_round_up(size_t a, size_t b) { return mr_ceil_div(a, b) * b; }

#endif
