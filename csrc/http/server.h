/* An HTTP server on the loopback address, with a thread for each connection. That thread screens
 * each request; those that it leaves unanswered queue for the thread that owns the server. */
#ifndef MR_HTTP_SERVER_H
#define MR_HTTP_SERVER_H

#include <microhttpd.h>
#include <stdbool.h>

#include "base/status.h"

enum { MR_MAX_BODY_BYTES = 32 << 20 };

typedef struct mr_request {
  struct MHD_Connection *connection;
  const char *method, *path;
  char *body; /* not read until the request has been screened */
  size_t size;
  unsigned status;               /* these two are the answer */
  struct MHD_Response *response; /* owned by the request */
  /* The rest is the server's. */
  size_t capacity;
  bool screened, finished;
  struct mr_request *next;
} mr_request;

typedef struct mr_server mr_server;

/* Runs on many threads at once. */
typedef void mr_screen(void *context, mr_request *request);

/* Port 0 picks a free one. */
mr_status mr_start_server(uint16_t port, mr_screen *screen, void *context, mr_server **server);

uint16_t mr_server_port(const mr_server *server);

/* The oldest waiting request, or NULL if none comes in time. It must be finished. */
mr_request *mr_next_request(mr_server *server, double seconds);
void mr_finish_request(mr_server *server, mr_request *request);

/* Answers in plain text, replacing any other answer. */
void mr_refuse(mr_request *request, unsigned status, const char *why);

/* Drops the waiting requests and joins the threads. No request may be unfinished. */
void mr_stop_server(mr_server *server);

#endif
