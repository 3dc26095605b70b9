/* Which device fills the kernel table. A card is looked for when work first needs it, and is used
 * only after it has agreed with the CPU. If it fails later, the CPU redoes that call and the rest.
 */
#ifndef MR_KERNEL_DEVICE_H
#define MR_KERNEL_DEVICE_H

#include "kernel/table.h"

/* Its kernels are called one at a time. MR_EMEMORY and MR_ESYSTEM mean that it has failed. */
typedef struct {
  mr_kernels kernels;
  void (*release)(void); /* gives back the memory that it keeps between calls */
  char name[256];
} mr_accelerator;

/* What a back end exports, as mr_open_cuda. */
typedef mr_status mr_accelerator_opener(mr_accelerator *out);

typedef enum { MR_DEVICE_AUTO, MR_DEVICE_CPU, MR_DEVICE_CUDA } mr_device;

/* MR_DEVICE_CUDA fails, and changes nothing, unless a card is usable now. */
mr_status mr_choose_device(mr_device choice);
mr_device mr_chosen_device(void);

/* The device that large work runs on (never MR_DEVICE_AUTO), and why. */
mr_status mr_device_in_use(mr_device *device, char reason[MR_MESSAGE_SIZE]);

/* True once for each time that a card was there but had to be given up. */
bool mr_take_device_warning(char warning[MR_MESSAGE_SIZE]);

/* The card's kernels, held for this thread, or NULL if the CPU should do the work. */
const mr_kernels *mr_acquire_card(bool worth_the_transfer);

/* Ends that hold. Returns false if the card failed, and the CPU must redo the call. */
bool mr_release_card(mr_status outcome);

#endif
