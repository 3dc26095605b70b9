#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void mr_prefer_huge_pages(void *memory, size_t bytes) {
  enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };
  if (bytes < HUGE_PAGE) return;
  size_t before = -(uintptr_t)memory % PAGE;
  madvise((char *)memory + before, bytes - before, MADV_HUGEPAGE); /* a refusal only costs speed */
}

void *mr_allocate(size_t count, size_t size) {
  size_t bytes;
  void *memory;
  if (__builtin_mul_overflow(count, size, &bytes)) return NULL;
  if (posix_memalign(&memory, MR_ALIGNMENT, mr_max(bytes, 1)) != 0) return NULL;
  mr_prefer_huge_pages(memory, bytes);
  return memory;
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
