/* Which tuned variants may run. */
#ifndef MR_BASE_CPU_H
#define MR_BASE_CPU_H

#include <stdbool.h>

typedef enum {
  MR_CPU_AVX2 = 1, /* with FMA, F16C and BMI2 */
  MR_CPU_VNNI = 2, /* AVX-512 F, BW, VL and VNNI */
  MR_CPU_NEON = 4,
} mr_cpu_feature;

/* The features of this processor, whatever is allowed. */
unsigned mr_cpu_detected(void);

/* Allows only these features, so that tests reach every variant. Returns the previous mask. */
unsigned mr_cpu_allow(unsigned features);

bool mr_cpu_has(mr_cpu_feature feature);

/* MR_PICK_AVX2(dot_avx2, dot_plain): the first exists only in x86-64 builds. */
#ifdef __x86_64__
#define MR_PICK_AVX2(tuned, plain) (mr_cpu_has(MR_CPU_AVX2) ? (tuned) : (plain))
#define MR_PICK_VNNI(tuned, other) (mr_cpu_has(MR_CPU_VNNI) ? (tuned) : (other))
#else
#define MR_PICK_AVX2(tuned, plain) (plain)
#define MR_PICK_VNNI(tuned, other) (other)
#endif

#endif
