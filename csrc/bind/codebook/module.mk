MODULES += codebook
codebook_DIRS := csrc/codebook csrc/kernel
codebook_LIBS := -ldl
# The plain loops here are written for the vectoriser.
codebook_CFLAGS := -O3
