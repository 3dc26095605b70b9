#include "kernel/table.h"

static const mr_kernels cpu = {mr_nearest_cpu, mr_pool_cpu, mr_chi2_cpu};

mr_status mr_nearest(const mr_codebook *book, mr_descriptors descriptors, size_t keep,
                     mr_match *matches) {
  return cpu.nearest(book, descriptors, keep, matches);
}

mr_status mr_pool(const mr_codebook *book, mr_groups groups, mr_softness softness, float *sums) {
  return cpu.pool(book, groups, softness, sums);
}

mr_status mr_chi2(mr_matrix a, mr_matrix b, float *out) { return cpu.chi2(a, b, out); }
