#include "kernel/device.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "kernel/trials.h"

#define BACK_END "libmoonreel_cuda.so"

typedef enum { UNTRIED, READY, UNUSABLE } card_state;

/* Atomic so that CPU work never takes the lock, which guards all changes and the card itself. */
static _Atomic(mr_device) chosen = MR_DEVICE_AUTO;
static _Atomic(card_state) state = UNTRIED;
static atomic_bool warning_due;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static mr_accelerator card;
static char problem[MR_MESSAGE_SIZE];

/* Asks the driver alone: loading the back end, and cuBLAS with it, takes far longer. */
static mr_status find_card(void) {
  enum { CUDA_ERROR_STUB_LIBRARY = 34, CUDA_ERROR_NO_DEVICE = 100 };
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  int (*start)(unsigned) = driver ? (int (*)(unsigned))dlsym(driver, "cuInit") : NULL;
  int error = start ? start(0) : CUDA_ERROR_STUB_LIBRARY;
  if (error == CUDA_ERROR_STUB_LIBRARY) return mr_fail(MR_EDATA, "no NVIDIA driver is installed");
  if (error == CUDA_ERROR_NO_DEVICE) return mr_fail(MR_EDATA, "the NVIDIA driver sees no card");
  return error ? mr_fail(MR_ESYSTEM, "the NVIDIA driver did not start (CUDA error %d)", error)
               : MR_OK;
}

/* The back end lies beside the file that holds this code. */
static mr_status load_back_end(void) {
  Dl_info self;
  const char *slash = dladdr(&card, &self) ? strrchr(self.dli_fname, '/') : NULL;
  char path[4096];
  snprintf(path, sizeof path, "%.*s" BACK_END, slash ? (int)(slash + 1 - self.dli_fname) : 0,
           slash ? self.dli_fname : "");
  if (access(path, F_OK) != 0)
    return mr_fail(MR_EDATA,
                   "moonreel was built without CUDA; build it again with nvcc on the PATH");
  void *library = dlopen(path, RTLD_NOW);
  mr_accelerator_opener *open =
      library ? (mr_accelerator_opener *)dlsym(library, "mr_open_cuda") : NULL;
  return open ? open(&card) : mr_fail(MR_ESYSTEM, "%s", dlerror());
}

/* MR_EDATA: this machine simply has no card to use, which deserves no warning. */
static mr_status open_card(void) {
  MR_TRY(find_card());
  MR_TRY(load_back_end());
  return mr_quick_trials(&card.kernels);
}

static void give_up(bool warn) {
  snprintf(problem, sizeof problem, "%s%s%.700s", card.name, card.name[0] ? ": " : "",
           mr_message());
  if (card.release) card.release();
  card = (mr_accelerator){0};
  state = UNUSABLE;
  warning_due = warn;
}

static mr_status try_card(void) {
  if (state != UNTRIED) return MR_OK;
  mr_status status = open_card();
  if (status == MR_EINTERRUPTED) return status;
  if (status == MR_OK)
    state = READY;
  else
    give_up(status != MR_EDATA);
  return MR_OK;
}

static mr_status require_card(void) {
  if (state == UNUSABLE) state = UNTRIED;
  MR_TRY(try_card());
  if (state == READY) return MR_OK;
  warning_due = false;
  return mr_fail(MR_ESYSTEM, "cannot use the device cuda: %s (auto and cpu work without it)",
                 problem);
}

mr_status mr_choose_device(mr_device choice) {
  pthread_mutex_lock(&lock);
  mr_status status = choice == MR_DEVICE_CUDA ? require_card() : MR_OK;
  if (status == MR_OK) chosen = choice;
  if (choice == MR_DEVICE_CPU && card.release) card.release();
  pthread_mutex_unlock(&lock);
  return status;
}

mr_device mr_chosen_device(void) { return chosen; }

mr_status mr_device_in_use(mr_device *device, char reason[MR_MESSAGE_SIZE]) {
  pthread_mutex_lock(&lock);
  bool declined = chosen == MR_DEVICE_CPU;
  mr_status status = declined ? MR_OK : try_card();
  *device = !declined && state == READY ? MR_DEVICE_CUDA : MR_DEVICE_CPU;
  if (*device == MR_DEVICE_CUDA)
    snprintf(reason, MR_MESSAGE_SIZE, "%s agrees with the CPU", card.name);
  else
    snprintf(reason, MR_MESSAGE_SIZE, "%s", declined ? "it was asked for" : problem);
  pthread_mutex_unlock(&lock);
  return status;
}

bool mr_take_device_warning(char warning[MR_MESSAGE_SIZE]) {
  if (!atomic_exchange(&warning_due, false)) return false;
  pthread_mutex_lock(&lock);
  memcpy(warning, problem, sizeof problem);
  pthread_mutex_unlock(&lock);
  return true;
}

const mr_kernels *mr_acquire_card(bool worth_the_transfer) {
  bool wanted = chosen == MR_DEVICE_CUDA || (chosen == MR_DEVICE_AUTO && worth_the_transfer);
  if (!wanted || state == UNUSABLE) return NULL;
  pthread_mutex_lock(&lock);
  /* After an interrupt the CPU's kernel sees the flag too, and reports it. */
  if (try_card() == MR_OK && state == READY) return &card.kernels;
  pthread_mutex_unlock(&lock);
  return NULL;
}

bool mr_release_card(mr_status outcome) {
  bool failed = outcome == MR_EMEMORY || outcome == MR_ESYSTEM;
  if (failed) give_up(true);
  pthread_mutex_unlock(&lock);
  return !failed;
}
