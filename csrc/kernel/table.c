#include "kernel/table.h"

#include "base/memory.h"
#include "kernel/device.h"

/* With `auto`, less than this stays on the CPU, which needs milliseconds for it. Against only a few
 * rows, chi-square would spend longer sending the others than comparing them. */
enum { LEAST_PRODUCTS = 1 << 28, LEAST_CHI2_TERMS = 1 << 26, LEAST_CHI2_ROWS = 32 };

mr_status mr_nearest(const mr_codebook *book, mr_descriptors descriptors, size_t keep,
                     mr_match *matches) {
  const mr_kernels *card =
      mr_acquire_card(descriptors.count * book->words * book->dims >= LEAST_PRODUCTS);
  mr_status status = card ? card->nearest(book, descriptors, keep, matches) : MR_OK;
  return card && mr_release_card(status) ? status
                                         : mr_nearest_cpu(book, descriptors, keep, matches);
}

/* Whatever the size: devices round weights differently, and a frame's histogram must not depend on
 * the frames that it is batched with. */
mr_status mr_pool(const mr_codebook *book, mr_groups groups, mr_softness softness, float *sums) {
  const mr_kernels *card = mr_acquire_card(true);
  mr_status status = card ? card->pool(book, groups, softness, sums) : MR_OK;
  return card && mr_release_card(status) ? status : mr_pool_cpu(book, groups, softness, sums);
}

mr_status mr_chi2(mr_matrix a, mr_matrix b, float *out) {
  const mr_kernels *card =
      mr_acquire_card(mr_min(a.rows, b.rows) >= LEAST_CHI2_ROWS &&
                      (double)a.rows * (double)b.rows * (double)a.cols >= LEAST_CHI2_TERMS);
  mr_status status = card ? card->chi2(a, b, out) : MR_OK;
  return card && mr_release_card(status) ? status : mr_chi2_cpu(a, b, out);
}
