#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *mr_allocate(size_t count, size_t size) {
  size_t bytes;
  void *memory;
  if (__builtin_mul_overflow(count, size, &bytes)) return NULL;
  return posix_memalign(&memory, MR_ALIGNMENT, mr_max(bytes, 1)) == 0 ? memory : NULL;
}

void *mr_allocate_zeroed(size_t count, size_t size) {
  void *memory = mr_allocate(count, size);
  if (memory) memset(memory, 0, count * size);
  return memory;
}

void mr_free_variable(void *address_of_pointer) {
  void *memory;
  memcpy(&memory, address_of_pointer, sizeof memory);
  free(memory);
}
