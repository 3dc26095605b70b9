#ifndef MR_BIND_HTTP_H
#define MR_BIND_HTTP_H

#include <pthread.h>

#include "bind/common/bind.h"
#include "http/server.h"

/* Lua states that screen requests, so that pictures and video never wait for the owner's state.
 * They are made as they are needed, and each serves one request at a time. */
typedef struct {
  pthread_mutex_t lock;
  struct mr_worker *idle;
  const char **setup; /* package.path, package.cpath, a module, then its arguments; borrowed */
  int setup_count;
} mr_workers;

/* An mr_screen. */
void mr_screen_in_worker(void *workers, mr_request *request);

/* After the server has stopped. */
void mr_close_workers(mr_workers *workers);

/* Pushes the request as a table. */
void mr_push_request(lua_State *L, const mr_request *request);

/* Answers with the status and headers of the table at `index`, and takes over `response`. */
void mr_answer(lua_State *L, int index, mr_request *request, struct MHD_Response *response);

/* A response with a copy of the `body` of the table at `index`. */
struct MHD_Response *mr_copy_body(lua_State *L, int index);

/* Answers with the error on top of the stack. */
void mr_answer_failure(lua_State *L, mr_request *request);

#endif
