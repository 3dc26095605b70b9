MODULES += describe
describe_DIRS := csrc/describe csrc/describe/local csrc/describe/global
# The loops of pixel_loops.h and global/loop_bodies.h are written for the compiler to vectorise.
describe_CFLAGS := -O3 -fno-trapping-math
