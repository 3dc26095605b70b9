/* The Database type: SQLite, with one call for each statement. */
#include <math.h>
#include <sqlite3.h>

#include "bind/store/store.h"

#define DATABASE "moonreel.Database"
#define STATEMENT "moonreel.Statement"

enum { WAIT_FOR_LOCK_MS = 60000 };

static sqlite3 *check_database(lua_State *L) {
  sqlite3 *db = *(sqlite3 **)luaL_checkudata(L, 1, DATABASE);
  if (!db) mr_raise(L, "the collection is closed");
  return db;
}

static void check_code(lua_State *L, sqlite3 *db, int code) {
  if (code == SQLITE_OK || code == SQLITE_DONE) return;
  const char *path = sqlite3_db_filename(db, "main");
  mr_raise(L, "%s: %s", path ? path : "database", sqlite3_errmsg(db));
}

static int l_close(lua_State *L) {
  sqlite3 **db = luaL_checkudata(L, 1, DATABASE);
  sqlite3_close_v2(*db);
  *db = NULL;
  return 0;
}

/* A private or frozen database takes no locks, which cluster file systems handle badly. */
static int l_open(lua_State *L) {
  static const char *const modes[] = {"shared", "create", "private", "frozen", NULL};
  enum { SHARED, CREATE, PRIVATE, FROZEN };
  const char *path = mr_check_path(L, 1);
  int mode = luaL_checkoption(L, 2, "shared", modes);
  int flags = mode == FROZEN ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  if (mode == CREATE || mode == PRIVATE) flags |= SQLITE_OPEN_CREATE;
  const char *file_system = mode == PRIVATE || mode == FROZEN ? "unix-none" : NULL;
  sqlite3 **db = mr_push_object(L, DATABASE, sizeof(sqlite3 *));
  if (sqlite3_open_v2(path, db, flags | SQLITE_OPEN_NOMUTEX, file_system) != SQLITE_OK)
    mr_raise(L, "%s: %s", path, sqlite3_errmsg(*db));
  sqlite3_busy_timeout(*db, WAIT_FOR_LOCK_MS);
  sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  return 1;
}

/* Statements are kept by their text, weakly, in the database's user value. Closing one only
 * resets it, which releases its lock. */
static int l_reset(lua_State *L) {
  sqlite3_reset(*(sqlite3_stmt **)luaL_checkudata(L, 1, STATEMENT));
  return 0;
}

static int l_finalize(lua_State *L) {
  sqlite3_stmt **statement = luaL_checkudata(L, 1, STATEMENT);
  sqlite3_finalize(*statement);
  *statement = NULL;
  return 0;
}

static void push_cache(lua_State *L) {
  if (lua_getiuservalue(L, 1, 1) == LUA_TTABLE) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_newtable(L);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, 1, 1);
}

static int bind_argument(lua_State *L, int arg, sqlite3_stmt *statement, int slot) {
  size_t size;
  switch (lua_type(L, arg)) {
  case LUA_TNIL:
    return sqlite3_bind_null(statement, slot);
  case LUA_TBOOLEAN:
    return sqlite3_bind_int(statement, slot, lua_toboolean(L, arg));
  case LUA_TNUMBER:
    return lua_isinteger(L, arg) ? sqlite3_bind_int64(statement, slot, lua_tointeger(L, arg))
                                 : sqlite3_bind_double(statement, slot, lua_tonumber(L, arg));
  default: {
    const char *text = luaL_checklstring(L, arg, &size);
    return sqlite3_bind_text64(statement, slot, text, size, SQLITE_STATIC, SQLITE_UTF8);
  }
  }
}

/* The text is at `arg` and its parameters follow. The statement resets when the call ends. */
static sqlite3_stmt *push_statement(lua_State *L, int arg) {
  sqlite3 *db = check_database(L);
  const char *sql = luaL_checkstring(L, arg);
  int given = lua_gettop(L) - arg;
  push_cache(L);
  lua_pushvalue(L, arg);
  if (lua_rawget(L, -2) == LUA_TNIL) {
    sqlite3_stmt **created = mr_push_object(L, STATEMENT, sizeof(sqlite3_stmt *));
    check_code(L, db, sqlite3_prepare_v2(db, sql, -1, created, NULL));
    luaL_argcheck(L, *created, arg, "no statement");
    lua_pushvalue(L, arg);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
  }
  sqlite3_stmt *statement = *(sqlite3_stmt **)lua_touserdata(L, -1);
  lua_toclose(L, -1);
  if (given != sqlite3_bind_parameter_count(statement))
    mr_raise(L, "%d values given for %d parameters", given,
             sqlite3_bind_parameter_count(statement));
  for (int slot = 1; slot <= given; slot++)
    check_code(L, db, bind_argument(L, arg + slot, statement, slot));
  return statement;
}

static bool step(lua_State *L, sqlite3_stmt *statement) {
  int code = sqlite3_step(statement);
  if (code != SQLITE_ROW) check_code(L, sqlite3_db_handle(statement), code);
  return code == SQLITE_ROW;
}

static void push_value(lua_State *L, sqlite3_stmt *statement, int column) {
  switch (sqlite3_column_type(statement, column)) {
  case SQLITE_NULL:
    lua_pushnil(L);
    break;
  case SQLITE_INTEGER:
    lua_pushinteger(L, sqlite3_column_int64(statement, column));
    break;
  case SQLITE_FLOAT:
    lua_pushnumber(L, sqlite3_column_double(statement, column));
    break;
  default: {
    const char *bytes = sqlite3_column_blob(statement, column);
    lua_pushlstring(L, bytes, (size_t)sqlite3_column_bytes(statement, column));
  }
  }
}

static void push_row(lua_State *L, sqlite3_stmt *statement) {
  lua_createtable(L, 0, sqlite3_column_count(statement));
  for (int column = 0; column < sqlite3_column_count(statement); column++) {
    push_value(L, statement, column);
    lua_setfield(L, -2, sqlite3_column_name(statement, column));
  }
}

static int l_script(lua_State *L) {
  sqlite3 *db = check_database(L);
  check_code(L, db, sqlite3_exec(db, luaL_checkstring(L, 2), NULL, NULL, NULL));
  return 0;
}

static int l_run(lua_State *L) {
  sqlite3_stmt *statement = push_statement(L, 2);
  while (step(L, statement)) continue;
  lua_pushinteger(L, sqlite3_last_insert_rowid(sqlite3_db_handle(statement)));
  lua_pushinteger(L, sqlite3_changes(sqlite3_db_handle(statement)));
  return 2;
}

static int l_rows(lua_State *L) {
  sqlite3_stmt *statement = push_statement(L, 2);
  lua_newtable(L);
  for (lua_Integer count = 1; step(L, statement); count++) {
    push_row(L, statement);
    lua_rawseti(L, -2, count);
  }
  return 1;
}

static int l_row(lua_State *L) {
  sqlite3_stmt *statement = push_statement(L, 2);
  if (step(L, statement))
    push_row(L, statement);
  else
    lua_pushnil(L);
  return 1;
}

static int l_value(lua_State *L) {
  sqlite3_stmt *statement = push_statement(L, 2);
  if (step(L, statement))
    push_value(L, statement, 0);
  else
    lua_pushnil(L);
  return 1;
}

static int l_column(lua_State *L) {
  mr_type type = (mr_type)luaL_checkoption(L, 2, NULL, mr_type_names);
  sqlite3_stmt *statement = push_statement(L, 3);
  int cols = sqlite3_column_count(statement);
  luaL_Buffer values;
  luaL_buffinit(L, &values);
  size_t rows = 0;
  for (; step(L, statement); rows++)
    for (int column = 0; column < cols; column++) {
      bool missing = sqlite3_column_type(statement, column) == SQLITE_NULL;
      double value = missing ? NAN : sqlite3_column_double(statement, column);
      luaL_addlstring(&values, (const char *)&value, sizeof value);
    }
  mr_matrix read = {luaL_buffaddr(&values), rows, (size_t)cols, MR_F64};
  mr_raise_unless_ok(L, mr_convert(read, mr_push_matrix(L, type, rows, read.cols)));
  return 1;
}

/* Savepoints nest. The outermost level takes the write lock first, since a reader that later
 * wants it fails at once instead of waiting. */
static int within_savepoint(lua_State *L, const char *begin) {
  sqlite3 *db = check_database(L);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  bool outermost = sqlite3_get_autocommit(db);
  check_code(L, db, sqlite3_exec(db, outermost ? begin : "SAVEPOINT inside", NULL, NULL, NULL));
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  db = check_database(L);
  if (status == LUA_OK) {
    if (sqlite3_exec(db, outermost ? "COMMIT" : "RELEASE inside", NULL, NULL, NULL) == SQLITE_OK)
      return lua_gettop(L) - 1;
    lua_pushfstring(L, "%s: %s", sqlite3_db_filename(db, "main"), sqlite3_errmsg(db));
  }
  sqlite3_exec(db, outermost ? "ROLLBACK" : "ROLLBACK TO inside; RELEASE inside", NULL, NULL, NULL);
  return lua_error(L);
}

static int l_transaction(lua_State *L) { return within_savepoint(L, "BEGIN IMMEDIATE"); }

static int l_reading(lua_State *L) { return within_savepoint(L, "BEGIN"); }

void mr_open_database(lua_State *L) {
  static const luaL_Reg statement_methods[] = {
      {"__close", l_reset}, {"__gc", l_finalize}, {NULL, NULL}};
  static const luaL_Reg methods[] = {
      {"script", l_script},   {"run", l_run},       {"rows", l_rows},
      {"row", l_row},         {"value", l_value},   {"column", l_column},
      {"reading", l_reading}, {"close", l_close},   {"transaction", l_transaction},
      {"__gc", l_close},      {"__close", l_close}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"open", l_open}, {NULL, NULL}};
  mr_define_type(L, STATEMENT, statement_methods);
  mr_define_type(L, DATABASE, methods);
  luaL_setfuncs(L, functions, 0);
}
