MODULES += describe
describe_DIRS := csrc/describe
# The loops of pixel_loops.h are written for the compiler to vectorise.
describe_CFLAGS := -O3 -fno-trapping-math
