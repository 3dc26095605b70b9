/* What Lua's io library and LuaFileSystem lack: gzip, encodings, syncing, locks and checksums. */
#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#include <zlib.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "bind/base/base.h"

#define GZIP "moonreel.Gzip"

enum { CHUNK = 1 << 18, READ_ON_TRUST = 256 * CHUNK };

static int l_close_gzip(lua_State *L) {
  gzFile *file = luaL_checkudata(L, 1, GZIP);
  if (*file) gzclose(*file);
  *file = NULL;
  return 0;
}

static gzFile *push_gzip(lua_State *L, const char *path, const char *mode) {
  gzFile *file = mr_push_object(L, GZIP, sizeof(gzFile));
  lua_toclose(L, -1);
  *file = gzopen(path, mode);
  if (!*file) mr_raise_unless_ok(L, mr_file_error(path));
  return file;
}

static _Noreturn void refuse_size(lua_State *L, const char *path, size_t limit) {
  mr_raise(L, "%s: larger than the limit of %zu MB for this kind of file", path, limit >> 20);
}

/* Looks for a byte past the limit without keeping any. A pipe cannot be read twice. */
static bool is_known_to_exceed(const char *path, size_t limit) {
  struct stat about;
  gzFile file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? gzopen(path, "rbe") : NULL;
  if (!file) return false;
  gzbuffer(file, CHUNK);
  bool exceeds = gzdirect(file) ? (size_t)about.st_size > limit
                                : gzseek(file, (z_off_t)limit, SEEK_SET) >= 0 && gzgetc(file) >= 0;
  gzclose(file);
  return exceeds;
}

/* zlib passes a plain file through unchanged. */
static int l_read_file(lua_State *L) {
  const char *path = mr_check_path(L, 1);
  size_t limit = mr_check_size(L, 2, 0, SIZE_MAX);
  gzFile file = *push_gzip(L, path, "rbe");
  gzbuffer(file, CHUNK / 2);
  luaL_Buffer bytes;
  luaL_buffinit(L, &bytes);
  for (int got; (got = gzread(file, luaL_prepbuffsize(&bytes, CHUNK), CHUNK)) > 0;) {
    luaL_addsize(&bytes, (size_t)got);
    size_t size = luaL_bufflen(&bytes);
    if (size > limit || (size == READ_ON_TRUST && is_known_to_exceed(path, limit)))
      refuse_size(L, path, limit);
    mr_raise_unless_ok(L, mr_check_interrupt());
  }
  int code;
  const char *problem = gzerror(file, &code);
  if (code != Z_OK) mr_raise(L, "%s", problem);
  luaL_pushresult(&bytes);
  return 1;
}

static int l_write_gzip(lua_State *L) {
  size_t size;
  const char *path = mr_check_path(L, 1), *bytes = luaL_checklstring(L, 2, &size);
  gzFile *file = push_gzip(L, path, "wbe");
  bool written = gzfwrite(bytes, 1, size, *file) == size;
  written &= gzclose(*file) == Z_OK;
  *file = NULL;
  if (!written) mr_raise_unless_ok(L, mr_file_error(path));
  return 0;
}

static int l_to_utf8(lua_State *L) {
  size_t size;
  char *in = (char *)luaL_checklstring(L, 1, &size);
  const char *encoding = luaL_checkstring(L, 2);
  size_t in_left = size, out_left = 4 * size;
  char *start = mr_push_scratch(L, out_left, 1), *out = start;
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) mr_raise(L, "unknown encoding '%s' (see iconv -l)", encoding);
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  lua_pushlstring(L, start, (size_t)(out - start));
  lua_pushboolean(L, in_left == 0);
  return 2;
}

static int l_sync(lua_State *L) {
  mr_raise_unless_ok(L, mr_sync(mr_check_path(L, 1)));
  return 0;
}

static int l_realpath(lua_State *L) {
  char resolved[PATH_MAX];
  const char *path = mr_check_path(L, 1);
  if (!realpath(path, resolved)) return luaL_fileresult(L, 0, path);
  lua_pushstring(L, resolved);
  return 1;
}

static FILE *check_stream(lua_State *L, int arg) {
  const luaL_Stream *stream = luaL_checkudata(L, arg, LUA_FILEHANDLE);
  luaL_argcheck(L, stream->closef, arg, "the file is closed");
  return stream->f;
}

static int l_try_lock(lua_State *L) {
  bool locked = flock(fileno(check_stream(L, 1)), LOCK_EX | LOCK_NB) == 0;
  if (!locked && errno != EWOULDBLOCK) mr_raise(L, "cannot lock: %s", strerror(errno));
  lua_pushboolean(L, locked);
  return 1;
}

static int l_truncate(lua_State *L) {
  FILE *stream = check_stream(L, 1);
  off_t size = (off_t)mr_check_size(L, 2, 0, SIZE_MAX);
  return luaL_fileresult(L, fflush(stream) == 0 && ftruncate(fileno(stream), size) == 0, NULL);
}

static int l_is_terminal(lua_State *L) {
  lua_pushboolean(L, isatty(fileno(check_stream(L, 1))));
  return 1;
}

static int push_digest(lua_State *L, XXH64_hash_t digest) {
  char text[17];
  snprintf(text, sizeof text, "%016llx", (unsigned long long)digest);
  lua_pushstring(L, text);
  return 1;
}

static int l_digest(lua_State *L) {
  size_t size;
  const mr_matrix *matrix = luaL_testudata(L, 1, MR_MATRIX);
  const void *bytes = matrix ? matrix->data : luaL_checklstring(L, 1, &size);
  return push_digest(L, XXH3_64bits(bytes, matrix ? mr_matrix_bytes(*matrix) : size));
}

/* Read in chunks: mapping the file would count all of it as this process's memory. */
static int l_digest_file(lua_State *L) {
  const char *path = mr_check_path(L, 1);
  char *chunk = mr_push_scratch(L, CHUNK, 1);
  FILE *file = fopen(path, "rbe");
  if (!file) mr_raise_unless_ok(L, mr_file_error(path));
  XXH3_state_t *state = XXH3_createState();
  mr_status status = XXH3_64bits_reset(state) == XXH_OK ? MR_OK : mr_out_of_memory();
  for (size_t got; status == MR_OK && (got = fread(chunk, 1, CHUNK, file)) > 0;) {
    XXH3_64bits_update(state, chunk, got);
    status = mr_check_interrupt();
  }
  if (ferror(file)) status = mr_file_error(path);
  XXH64_hash_t digest = status == MR_OK ? XXH3_64bits_digest(state) : 0;
  XXH3_freeState(state);
  fclose(file);
  mr_raise_unless_ok(L, status);
  return push_digest(L, digest);
}

void mr_open_files(lua_State *L) {
  static const luaL_Reg gzip_methods[] = {
      {"__gc", l_close_gzip}, {"__close", l_close_gzip}, {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"read_file", l_read_file},
      {"write_gzip", l_write_gzip},
      {"to_utf8", l_to_utf8},
      {"sync", l_sync},
      {"realpath", l_realpath},
      {"try_lock", l_try_lock},
      {"truncate", l_truncate},
      {"is_terminal", l_is_terminal},
      {"digest", l_digest},
      {"digest_file", l_digest_file},
      {NULL, NULL},
  };
  mr_define_type(L, GZIP, gzip_methods);
  luaL_setfuncs(L, functions, 0);
}
