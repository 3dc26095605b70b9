#include "http/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_CONNECTIONS = 128, IDLE_SECONDS = 300, HEADER_BYTES = 1 << 17 };

struct mr_server {
  struct MHD_Daemon *daemon;
  mr_screen *screen;
  void *context;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  mr_request *waiting;
  bool stopping;
};

void mr_refuse(mr_request *request, unsigned status, const char *why) {
  struct MHD_Response *response =
      MHD_create_response_from_buffer(strlen(why), (void *)why, MHD_RESPMEM_MUST_COPY);
  if (response) {
    MHD_add_response_header(response, "Content-Type", "text/plain; charset=utf-8");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
  }
  if (request->response) MHD_destroy_response(request->response);
  request->status = status;
  request->response = response;
}

static const char *header(const mr_request *request, const char *name) {
  return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

/* A body is read only if screening lets it through, and only if its length is stated. */
static void screen(mr_server *server, mr_request *request) {
  request->screened = true;
  server->screen(server->context, request);
  if (request->response) return;
  const char *length = header(request, "Content-Length");
  request->capacity = length ? strtoull(length, NULL, 10) : 0;
  if (header(request, "Transfer-Encoding"))
    mr_refuse(request, MHD_HTTP_LENGTH_REQUIRED, "a request must state its length");
  else if (request->capacity > MR_MAX_BODY_BYTES)
    mr_refuse(request, 413, "a request may have at most 32 MiB");
  else if (!(request->body = malloc(request->capacity + 1)))
    mr_refuse(request, MHD_HTTP_INTERNAL_SERVER_ERROR, "not enough memory");
}

static void wait_for_owner(mr_server *server, mr_request *request) {
  pthread_mutex_lock(&server->lock);
  if (!server->stopping) {
    mr_request **last = &server->waiting;
    while (*last) last = &(*last)->next;
    *last = request;
    pthread_cond_broadcast(&server->changed);
  }
  while (!request->finished && !server->stopping)
    pthread_cond_wait(&server->changed, &server->lock);
  pthread_mutex_unlock(&server->lock);
}

static enum MHD_Result send_answer(const mr_request *request) {
  if (!request->response) return MHD_NO;
  return MHD_queue_response(request->connection, request->status, request->response);
}

/* Called with the headers, then with each part of the body, then once more. An answer to the first
 * call closes the connection, which suits only a refused body. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *part, size_t *part_size, void **state) {
  (void)version;
  mr_server *server = context;
  mr_request *request = *state;
  if (!request) {
    request = *state = calloc(1, sizeof *request);
    if (!request) return MHD_NO;
    *request = (mr_request){.connection = connection, .method = method, .path = path};
    if (!header(request, "Content-Length") && !header(request, "Transfer-Encoding")) return MHD_YES;
    screen(server, request);
    return request->body ? MHD_YES : send_answer(request);
  }
  if (*part_size) {
    if (*part_size > request->capacity - request->size) return MHD_NO;
    memcpy(request->body + request->size, part, *part_size);
    request->size += *part_size;
    *part_size = 0;
    return MHD_YES;
  }
  if (!request->screened) screen(server, request);
  if (request->body) wait_for_owner(server, request);
  return send_answer(request);
}

static void on_end(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why) {
  (void)context, (void)connection, (void)why;
  mr_request *request = *state;
  if (!request) return;
  if (request->response) MHD_destroy_response(request->response);
  free(request->body);
  free(request);
  *state = NULL;
}

static void free_server(mr_server *server) {
  pthread_cond_destroy(&server->changed);
  pthread_mutex_destroy(&server->lock);
  free(server);
}

mr_status mr_start_server(uint16_t port, mr_screen *screener, void *context, mr_server **out) {
  mr_server *server = malloc(sizeof *server);
  if (!server) return mr_out_of_memory();
  *server = (mr_server){.screen = screener,
                        .context = context,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
  struct sockaddr_in loopback = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  /* The new threads inherit the mask, so that signals stay with the owner. */
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  server->daemon = MHD_start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, port, NULL, NULL,
      on_request, server, MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_NOTIFY_COMPLETED, on_end,
      NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
      (unsigned)IDLE_SECONDS, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEADER_BYTES,
      MHD_OPTION_END);
  int error = errno;
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  if (!server->daemon) {
    free_server(server);
    return mr_fail(MR_ESYSTEM, "cannot listen on port %u (%s); choose another port", port,
                   strerror(error));
  }
  *out = server;
  return MR_OK;
}

uint16_t mr_server_port(const mr_server *server) {
  return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

mr_request *mr_next_request(mr_server *server, double seconds) {
  enum { BILLION = 1000000000 };
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  int64_t nanoseconds = until.tv_nsec + (int64_t)(seconds * BILLION);
  until = (struct timespec){until.tv_sec + nanoseconds / BILLION, nanoseconds % BILLION};
  pthread_mutex_lock(&server->lock);
  while (!server->waiting)
    if (pthread_cond_clockwait(&server->changed, &server->lock, CLOCK_MONOTONIC, &until)) break;
  mr_request *request = server->waiting;
  if (request) server->waiting = request->next;
  pthread_mutex_unlock(&server->lock);
  return request;
}

static void announce(mr_server *server, bool *flag) {
  pthread_mutex_lock(&server->lock);
  *flag = true;
  pthread_cond_broadcast(&server->changed);
  pthread_mutex_unlock(&server->lock);
}

void mr_finish_request(mr_server *server, mr_request *request) {
  announce(server, &request->finished);
}

void mr_stop_server(mr_server *server) {
  announce(server, &server->stopping);
  MHD_stop_daemon(server->daemon);
  free_server(server);
}
