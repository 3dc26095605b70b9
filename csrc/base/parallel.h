/* The one pool of compute threads. BLAS and other libraries run single-threaded inside it. */
#ifndef MR_BASE_PARALLEL_H
#define MR_BASE_PARALLEL_H

#include <stddef.h>

#include "base/status.h"

enum { MR_MAX_THREADS = 1024 };

/* Defaults to the number of cores that this process may use. */
size_t mr_threads(void);
void mr_set_threads(size_t count);

/* `worker` is below mr_threads() and unique among running tasks: it indexes scratch memory. */
typedef mr_status mr_task(void *context, size_t index, size_t worker);

/* Runs task for each index below count, and checks for Ctrl-C between tasks. After a failure no
 * task starts, and the failure with the lowest index is returned with its message. A call made
 * while the pool is busy (from a task, say) runs on the calling thread, as worker 0.
 *
 * Split work by its size, never by the thread count, so that results do not depend on it. */
mr_status mr_parallel_for(size_t count, mr_task *task, void *context);

#endif
