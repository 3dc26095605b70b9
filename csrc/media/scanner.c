#include "media/scanner.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"

enum {
  MOST_WORKERS = 16,
  MOST_DECODER_THREADS = 8,
  QUEUE_BYTES = 64 << 20,
  JOBS_AHEAD = 256,
  HEAVY_JOBS_AHEAD = 2,
  POLL_NANOSECONDS = 50000000,
};

/* A video is heavy if its frames are large or many: it gets decoder threads, and few run at once.
 */
static const double HEAVY_PIXELS = 1e6, HEAVY_PIXEL_SECONDS = 1e7;

typedef struct {
  mr_event *first, *last; /* shots, oldest first */
  mr_event end;           /* kept in place, so that a job can always be ended */
  bool ended;
} queue;

struct mr_scanner {
  const mr_scan_job *jobs;
  size_t count, threads, worker_count;
  mr_scan_options options;
  pthread_t workers[MOST_WORKERS];
  atomic_bool stop;
  pthread_mutex_t lock; /* guards the rest */
  pthread_cond_t produced, consumed;
  size_t head, next_job, queued_bytes;
  queue queues[JOBS_AHEAD]; /* a job's is at its number modulo the length */
};

typedef struct {
  mr_scanner *scanner;
  size_t job;
} producer;

static queue *queue_of(mr_scanner *scanner, size_t job) {
  return &scanner->queues[job % JOBS_AHEAD];
}

static size_t bytes_of(const mr_event *shot) {
  size_t bytes = sizeof *shot + shot->thumbnail.size;
  for (size_t size = 0; size < MR_MAX_SIZES; size++)
    for (size_t i = 0; i < shot->image_count; i++)
      bytes += shot->images[size][i].width * shot->images[size][i].height * 3;
  return bytes;
}

/* The job that the caller is reading has an allowance of its own, so others cannot starve it. */
static bool has_room(mr_scanner *scanner, size_t job) {
  if (job != scanner->head) return scanner->queued_bytes < QUEUE_BYTES;
  return scanner->queued_bytes < 2 * QUEUE_BYTES || !queue_of(scanner, job)->first;
}

static mr_status enqueue(void *context, mr_event *shot) {
  const producer *from = context;
  mr_scanner *scanner = from->scanner;
  mr_event *queued = malloc(sizeof *queued);
  if (!queued) return mr_out_of_memory();
  *queued = *shot;
  *shot = (mr_event){0};
  pthread_mutex_lock(&scanner->lock);
  while (!scanner->stop && !has_room(scanner, from->job))
    pthread_cond_wait(&scanner->consumed, &scanner->lock);
  queue *shots = queue_of(scanner, from->job);
  *(shots->first ? &shots->last->next : &shots->first) = queued;
  shots->last = queued;
  scanner->queued_bytes += bytes_of(queued);
  if (from->job == scanner->head) pthread_cond_signal(&scanner->produced);
  pthread_mutex_unlock(&scanner->lock);
  return MR_OK;
}

static bool is_heavy(const mr_input *input) {
  if (input->kind != MR_KIND_VIDEO) return false;
  double pixels = (double)input->video->codecpar->width * input->video->codecpar->height;
  return pixels > HEAVY_PIXELS || pixels * mr_declared_duration(input) > HEAVY_PIXEL_SECONDS;
}

static void wait_for_turn(mr_scanner *scanner, size_t job) {
  pthread_mutex_lock(&scanner->lock);
  while (!scanner->stop && job >= scanner->head + HEAVY_JOBS_AHEAD)
    pthread_cond_wait(&scanner->consumed, &scanner->lock);
  pthread_mutex_unlock(&scanner->lock);
}

static mr_status run_job(mr_scanner *scanner, size_t job, mr_event *end) {
  MR_SCOPED_INPUT input = {0};
  MR_TRY(
      mr_open_input((mr_source){.path = scanner->jobs[job].path, .stop = &scanner->stop}, &input));
  size_t threads = mr_max(scanner->threads / scanner->count, 1);
  if (is_heavy(&input)) {
    wait_for_turn(scanner, job);
    threads = scanner->threads;
  }
  producer context = {scanner, job};
  return mr_scan(&input, scanner->jobs[job], scanner->options,
                 mr_min(threads, MOST_DECODER_THREADS), (mr_shot_sink){enqueue, &context}, end);
}

static void *work(void *context) {
  mr_scanner *scanner = context;
  pthread_mutex_lock(&scanner->lock);
  while (!scanner->stop && scanner->next_job < scanner->count) {
    if (scanner->next_job >= scanner->head + JOBS_AHEAD) {
      pthread_cond_wait(&scanner->consumed, &scanner->lock);
      continue;
    }
    size_t job = scanner->next_job++;
    pthread_mutex_unlock(&scanner->lock);
    mr_event *end = &queue_of(scanner, job)->end;
    end->type = run_job(scanner, job, end) == MR_OK ? MR_EVENT_END : MR_EVENT_ERROR;
    if (end->type == MR_EVENT_ERROR) snprintf(end->message, MR_MESSAGE_SIZE, "%s", mr_message());
    pthread_mutex_lock(&scanner->lock);
    queue_of(scanner, job)->ended = true;
    if (job == scanner->head) pthread_cond_signal(&scanner->produced);
  }
  pthread_mutex_unlock(&scanner->lock);
  return NULL;
}

mr_status mr_open_scanner(const mr_scan_job *jobs, size_t count, mr_scan_options options,
                          mr_scanner **out) {
  mr_scanner *scanner = *out = calloc(1, sizeof *scanner);
  if (!scanner) return mr_out_of_memory();
  scanner->jobs = jobs;
  scanner->count = count;
  scanner->options = options;
  scanner->threads = mr_threads();
  pthread_mutex_init(&scanner->lock, NULL);
  pthread_cond_init(&scanner->produced, NULL);
  pthread_cond_init(&scanner->consumed, NULL);
  sigset_t all, previous; /* signals stay with the caller */
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  size_t wanted = mr_min(mr_min(scanner->threads, MOST_WORKERS), count);
  while (scanner->worker_count < wanted &&
         pthread_create(&scanner->workers[scanner->worker_count], NULL, work, scanner) == 0)
    scanner->worker_count++;
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  return count && !scanner->worker_count ? mr_fail(MR_ESYSTEM, "cannot start a thread") : MR_OK;
}

static bool dequeue(mr_scanner *scanner, mr_event *event) {
  size_t job = scanner->head;
  queue *shots = queue_of(scanner, job);
  mr_event *shot = shots->first;
  if (shot) {
    *event = *shot;
    shots->first = shot->next;
    scanner->queued_bytes -= bytes_of(shot);
    free(shot);
  } else if (shots->ended) {
    *event = shots->end;
    *shots = (queue){0};
    scanner->head++;
  } else {
    return false;
  }
  event->job = job;
  pthread_cond_broadcast(&scanner->consumed);
  return true;
}

mr_status mr_next_event(mr_scanner *scanner, mr_event *event, bool *found) {
  mr_status status = MR_OK;
  *found = false;
  pthread_mutex_lock(&scanner->lock);
  while (scanner->head < scanner->count && (status = mr_check_interrupt()) == MR_OK &&
         !(*found = dequeue(scanner, event))) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += POLL_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(&scanner->produced, &scanner->lock, &until);
  }
  pthread_mutex_unlock(&scanner->lock);
  return status;
}

void mr_close_scanner(mr_scanner *scanner) {
  if (!scanner) return;
  pthread_mutex_lock(&scanner->lock);
  scanner->stop = true;
  pthread_cond_broadcast(&scanner->consumed);
  pthread_mutex_unlock(&scanner->lock);
  for (size_t i = 0; i < scanner->worker_count; i++) pthread_join(scanner->workers[i], NULL);
  mr_event unread;
  while (dequeue(scanner, &unread)) mr_clear_event(&unread);
  pthread_cond_destroy(&scanner->produced);
  pthread_cond_destroy(&scanner->consumed);
  pthread_mutex_destroy(&scanner->lock);
  free(scanner);
}
