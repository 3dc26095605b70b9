#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

#include "base/interrupt.h"
#include "base/memory.h"

typedef struct {
  mr_task *task;
  void *context;
  size_t count;
  atomic_size_t next;
  /* The rest is guarded by pool.lock. */
  size_t seats, seated, running;
  size_t failed_index;
  mr_status status;
  char message[MR_MESSAGE_SIZE];
} job;

static struct {
  pthread_mutex_t lock;
  pthread_cond_t posted, finished;
  job *current;
  size_t started;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0};

static atomic_size_t thread_count;

size_t mr_threads(void) {
  if (thread_count == 0) {
    cpu_set_t cores;
    mr_set_threads(sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1);
  }
  return thread_count;
}

void mr_set_threads(size_t count) { thread_count = mr_min(mr_max(count, 1), MR_MAX_THREADS); }

static void run_tasks(job *work, size_t worker) {
  for (size_t index; (index = work->next++) < work->count;) {
    mr_status status = mr_check_interrupt();
    if (status == MR_OK) status = work->task(work->context, index, worker);
    if (status == MR_OK) continue;
    work->next = work->count;
    pthread_mutex_lock(&pool.lock);
    if (index < work->failed_index) {
      work->failed_index = index;
      work->status = status;
      snprintf(work->message, sizeof work->message, "%s", mr_message());
    }
    pthread_mutex_unlock(&pool.lock);
  }
}

static void *serve(void *unused) {
  (void)unused;
  pthread_mutex_lock(&pool.lock);
  for (;;) {
    job *work = pool.current;
    if (!work || work->seated == work->seats || work->next >= work->count) {
      pthread_cond_wait(&pool.posted, &pool.lock);
      continue;
    }
    size_t worker = ++work->seated;
    work->running++;
    pthread_mutex_unlock(&pool.lock);
    run_tasks(work, worker);
    pthread_mutex_lock(&pool.lock);
    if (--work->running == 0) pthread_cond_signal(&pool.finished);
  }
  return NULL;
}

/* If the system refuses a thread, the others do its share. Signals stay with the caller. */
static void start_helpers(size_t wanted) {
  if (pool.started >= wanted) return;
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  for (pthread_t thread; pool.started < wanted; pool.started++) {
    if (pthread_create(&thread, NULL, serve, NULL) != 0) break;
    pthread_detach(thread);
  }
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static bool post(job *work) {
  pthread_mutex_lock(&pool.lock);
  bool idle = pool.current == NULL;
  if (idle) {
    start_helpers(work->seats);
    pool.current = work;
    pthread_cond_broadcast(&pool.posted);
  }
  pthread_mutex_unlock(&pool.lock);
  return idle;
}

static void wait_for(const job *work) {
  pthread_mutex_lock(&pool.lock);
  while (work->running > 0) pthread_cond_wait(&pool.finished, &pool.lock);
  pool.current = NULL;
  pthread_mutex_unlock(&pool.lock);
}

mr_status mr_parallel_for(size_t count, mr_task *task, void *context) {
  if (count == 0) return MR_OK;
  job work = {.task = task, .context = context, .count = count, .failed_index = SIZE_MAX};
  work.seats = mr_min(count, mr_threads()) - 1;
  bool shared = work.seats > 0 && post(&work);
  run_tasks(&work, 0);
  if (shared) wait_for(&work);
  return work.status == MR_OK ? MR_OK : mr_fail(work.status, "%s", work.message);
}
