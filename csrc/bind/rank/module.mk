MODULES += rank
rank_DIRS := csrc/rank
rank_PACKAGES := libxxhash
rank_CFLAGS := -fopenmp-simd
