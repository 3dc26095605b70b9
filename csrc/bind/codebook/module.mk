MODULES += codebook
codebook_DIRS := csrc/codebook csrc/kernel
# The plain loops here are written for the vectoriser.
codebook_CFLAGS := -O3
