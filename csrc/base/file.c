#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

mr_status mr_file_error(const char *path) {
  return mr_fail(MR_ESYSTEM, "%s: %s", path, strerror(errno));
}

static mr_status map_open_file(int file, const char *path, mr_mapping *out) {
  static char nothing;
  struct stat about;
  if (fstat(file, &about) != 0) return mr_file_error(path);
  if (!S_ISREG(about.st_mode)) return mr_fail(MR_EDATA, "%s: not a regular file", path);
  size_t size = (size_t)about.st_size;
  void *data = size ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : &nothing;
  if (data == MAP_FAILED) return mr_file_error(path);
  *out = (mr_mapping){data, size};
  return MR_OK;
}

mr_status mr_map(const char *path, mr_mapping *out) {
  *out = (mr_mapping){0};
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return mr_file_error(path);
  mr_status status = map_open_file(file, path, out);
  close(file);
  return status;
}

void mr_unmap(mr_mapping *mapping) {
  if (mapping->size) munmap(mapping->data, mapping->size);
  *mapping = (mr_mapping){0};
}

mr_status mr_sync(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return mr_file_error(path);
  mr_status status = fsync(file) == 0 ? MR_OK : mr_file_error(path);
  close(file);
  return status;
}
