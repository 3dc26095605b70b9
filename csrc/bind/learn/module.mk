MODULES += learn
learn_DIRS := csrc/learn
learn_PACKAGES := openblas lapacke
learn_LIBS := -lsvm
