/* card.h on CUDA and cuBLAS. Callers take turns, and use the first visible card. */
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

extern "C" {
#include "blocks.h"
}

/* Each lane has its own cuBLAS handle, since a handle's workspace serves one stream at a time. */
static struct {
  cudaStream_t stream;
  cublasHandle_t blas;
} lanes[MR_LANES];

static mr_status checked(cudaError_t error, const char *action) {
  if (error == cudaSuccess) return MR_OK;
  (void)cudaGetLastError(); /* or a later launch would report it as its own */
  return mr_fail(error == cudaErrorMemoryAllocation ? MR_EMEMORY : MR_ESYSTEM, "%s: %s", action,
                 cudaGetErrorString(error));
}

static mr_status checked(cublasStatus_t status, const char *action) {
  if (status == CUBLAS_STATUS_SUCCESS) return MR_OK;
  (void)cudaGetLastError();
  return mr_fail(status == CUBLAS_STATUS_ALLOC_FAILED ? MR_EMEMORY : MR_ESYSTEM, "%s: %s", action,
                 cublasGetStatusString(status));
}

static mr_status open_lane(size_t lane) {
  if (!lanes[lane].stream) {
    cudaStream_t stream;
    MR_TRY(checked(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream"));
    lanes[lane].stream = stream;
  }
  if (!lanes[lane].blas) {
    cublasHandle_t blas;
    MR_TRY(checked(cublasCreate(&blas), "starting cuBLAS"));
    lanes[lane].blas = blas;
  }
  return checked(cublasSetStream(lanes[lane].blas, lanes[lane].stream), "starting cuBLAS");
}

mr_status mr_card_open(mr_card_facts *facts) {
  const char *action = "starting CUDA";
  cudaDeviceProp card;
  int kilohertz;
  MR_TRY(checked(cudaGetDeviceProperties(&card, 0), action));
  snprintf(facts->name, sizeof facts->name, "%s", card.name);
  facts->capability = 10 * card.major + card.minor;
  if (facts->capability < 75)
    return mr_fail(MR_ESYSTEM, "%s has compute capability %d.%d, and 7.5 is needed", card.name,
                   card.major, card.minor);
  MR_TRY(checked(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0), action));
  facts->multiprocessors = card.multiProcessorCount;
  facts->bytes_per_second = 2e3 * kilohertz * card.memoryBusWidth / 8; /* two transfers a cycle */
  for (size_t lane = 0; lane < MR_LANES; lane++) MR_TRY(open_lane(lane));
  return checked(cudaMemGetInfo(&facts->free_bytes, &facts->total_bytes), action);
}

mr_status mr_card_allocate(mr_place place, size_t bytes, void **memory) {
  return place == MR_PINNED ? checked(cudaMallocHost(memory, bytes), "pinning memory")
                            : checked(cudaMalloc(memory, bytes), "taking card memory");
}

void mr_card_release(mr_place place, void *memory) {
  if (memory && (place == MR_PINNED ? cudaFreeHost(memory) : cudaFree(memory)) != cudaSuccess)
    (void)cudaGetLastError();
}

mr_status mr_card_copy(size_t lane, mr_place destination, void *to, const void *from,
                       size_t bytes) {
  cudaMemcpyKind kind = destination == MR_ON_CARD ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  return checked(cudaMemcpyAsync(to, from, bytes, kind, lanes[lane].stream), "copying");
}

mr_status mr_card_clear(size_t lane, void *memory, size_t bytes) {
  return checked(cudaMemsetAsync(memory, 0, bytes, lanes[lane].stream), "clearing memory");
}

/* To cuBLAS, which is column-major, each word and each descriptor is a column, and the result is
 * W' X with a column for each descriptor. That is also the one form that integer tensor cores take.
 */
mr_status mr_card_multiply(size_t lane, mr_products tile) {
  const int32_t one = 1, zero = 0;
  int words = (int)tile.padded_words, rows = (int)tile.padded_rows, stride = (int)tile.stride;
  return checked(cublasGemmEx(lanes[lane].blas, CUBLAS_OP_T, CUBLAS_OP_N, words, rows, stride, &one,
                              tile.word_bytes, CUDA_R_8I, stride, tile.descriptor_bytes, CUDA_R_8I,
                              stride, &zero, tile.products, CUDA_R_32I, words, CUBLAS_COMPUTE_32I,
                              CUBLAS_GEMM_DEFAULT),
                 "multiplying");
}

template <mr_run kernel>
static __global__ void __launch_bounds__(MR_BLOCK_THREADS)
    run_blocks(const __grid_constant__ mr_work work) {
  mr_run_block(kernel, &work, blockIdx.x);
}

mr_status mr_card_launch(size_t lane, mr_run kernel, size_t blocks, mr_work work) {
  /* In the order of mr_run. */
  static void (*const entries[])(mr_work) = {run_blocks<MR_RUN_LEAST>, run_blocks<MR_RUN_SHORTLIST>,
                                             run_blocks<MR_RUN_POOL>, run_blocks<MR_RUN_UNFIX>,
                                             run_blocks<MR_RUN_CHI2>};
  void *arguments[] = {&work};
  return checked(cudaLaunchKernel((const void *)entries[kernel], dim3((unsigned)blocks),
                                  dim3(MR_BLOCK_THREADS), arguments, 0, lanes[lane].stream),
                 "launching a kernel");
}

mr_status mr_card_wait(size_t lane) {
  return checked(cudaStreamSynchronize(lanes[lane].stream), "running on the card");
}
