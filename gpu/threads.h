/* The few words of CUDA that the kernels use, with a meaning in plain C too, so that the same
 * source runs on a card and in the tests of a machine without one.
 *
 * A kernel is the work of one block. `MR_EACH_THREAD(thread) { ... }` is a phase that all of its
 * threads run, followed by a barrier: leave it by `continue`, never by `break` or `return`. Code
 * between phases must do the same in every thread. */
#ifndef MR_GPU_THREADS_H
#define MR_GPU_THREADS_H

#include <stdint.h>

enum { MR_BLOCK_THREADS = 256 };

typedef unsigned long long mr_fixed; /* the type that atomicAdd takes */

#ifdef __CUDACC__

#define MR_DEVICE static __device__ __forceinline__
#define MR_BLOCK_SHARED __shared__ __align__(16)
#define MR_UNROLL _Pragma("unroll")
#define MR_EACH_THREAD(thread)                                                                     \
  for (unsigned thread = threadIdx.x, turn_ = 0; turn_ < 1; turn_++, __syncthreads())
/* What a thread keeps between phases: `float sums[MR_OWNERS]`, then `sums[MR_OWN(thread)]`. */
#define MR_OWNERS 1
#define MR_OWN(thread) 0

MR_DEVICE void mr_atomic_add(mr_fixed *sum, mr_fixed term) { atomicAdd(sum, term); }

#else

/* The threads take turns, in an order that the simulator changes to expose races. */
extern unsigned mr_thread_shuffle;

#define MR_DEVICE static inline
#define MR_BLOCK_SHARED static
#define MR_UNROLL
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define MR_EACH_THREAD(thread)                                                                     \
  for (unsigned turn_ = 0, thread = mr_thread_shuffle; turn_ < MR_BLOCK_THREADS;                   \
       thread = ++turn_ ^ mr_thread_shuffle)
// NOLINTEND(bugprone-macro-parentheses)
#define MR_OWNERS MR_BLOCK_THREADS
#define MR_OWN(thread) (thread)

MR_DEVICE void mr_atomic_add(mr_fixed *sum, mr_fixed term) { *sum += term; }

#endif

#endif
