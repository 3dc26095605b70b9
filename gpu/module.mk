# The optional CUDA back end, its check program, and both again on a simulated card. doc/gpu.md
# describes the targets.

NVCC ?= $(shell command -v nvcc)
# Code for 80 also runs on 86 and 89, and newer cards compile the PTX of the last.
CUDA_ARCHS ?= 75 80 90
CUDA_LIBDIR = $(abspath $(dir $(realpath $(shell command -v $(NVCC))))../lib64)
CUDA_LIBS = -L$(CUDA_LIBDIR) -Wl,-rpath,$(CUDA_LIBDIR) -lcublas -lcudart_static -ldl -lrt -lstdc++

gpu_objects_of = $(patsubst %.c,$(BUILD)/%.o,$1)
GPU_SOURCES := $(wildcard gpu/*.c gpu/check/*.c)
SOURCES += $(GPU_SOURCES)
GPU_TILING := $(call gpu_objects_of,$(wildcard gpu/*.c))
GPU_CHECK := $(GPU_TILING) $(call gpu_objects_of,gpu/check/main.c gpu/check/times.c \
  $(call sources_in,csrc/base csrc/codebook csrc/kernel))
GPU_CARD := $(BUILD)/gpu/card-$(subst $() ,-,$(strip $(CUDA_ARCHS))).o
GPU_HEADERS := $(wildcard gpu/*.h) csrc/base/status.h csrc/codebook/grid.h csrc/kernel/chi2_term.h
SIMULATED := $(BUILD)/simulated
$(call gpu_objects_of,$(GPU_SOURCES)): OWN_FLAGS = -O3

link_back_end = $(CC) $(CFLAGS) $(LINK) $(LDFLAGS) -Wl,-z,defs -o $@ $(filter %.o,$^) \
  -l:codebook.so -l:libmoonreel.so
link_check = $(CC) $(CFLAGS) -pthread $(LDFLAGS) -o $@ $^

.PHONY: cuda gpu-check simulated-card
cuda: $(NATIVE)/libmoonreel_cuda.so $(BUILD)/gpu-check

# Division is within 2 units in the last place without --prec-div, and several times quicker.
$(GPU_CARD): gpu/card.cu $(GPU_HEADERS)
	$(if $(NVCC),,$(error nvcc is not on the PATH; install the CUDA toolkit, or set NVCC))
	@mkdir -p $(@D)
	$(NVCC) -O2 -lineinfo --prec-div=false -Icsrc -Xcompiler -fPIC,-Wall $(NVCCFLAGS) \
	  $(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	  -gencode arch=compute_$(lastword $(CUDA_ARCHS)),code=compute_$(lastword $(CUDA_ARCHS)) -c $< -o $@

$(NATIVE)/libmoonreel_cuda.so: $(GPU_CARD) $(GPU_TILING) | $(NATIVE)/codebook.so
	$(link_back_end) $(CUDA_LIBS) -lm

$(BUILD)/gpu-check: $(GPU_CARD) $(GPU_CHECK)
	$(link_check) $(CUDA_LIBS) -lm

gpu-check: $(BUILD)/gpu-check
	$<
	for tool in memcheck racecheck synccheck; do \
	  compute-sanitizer --tool $$tool --error-exitcode 1 $< --small || exit; done

# A toolkit that cannot build the back end must not stop the rest from building.
all: $(if $(NVCC),$(BUILD)/gpu/attempted)
$(BUILD)/gpu/attempted: gpu/card.cu $(GPU_HEADERS) $(GPU_TILING) | $(NATIVE)/codebook.so
	$(MAKE) $(NATIVE)/libmoonreel_cuda.so || { rm -f $(NATIVE)/libmoonreel_cuda.so; \
	  echo "warning: moonreel is built without CUDA; 'make cuda' tries again" >&2; }
	@touch $@

# A copy of the module, with the simulator where it looks for the back end and the driver.
simulated-card: $(SIMULATED)/gpu-check $(SIMULATED)/libcuda.so.1
$(SIMULATED)/gpu-check: $(BUILD)/gpu/check/simulator.o $(GPU_CHECK)
	@mkdir -p $(@D)
	$(link_check) -ldl -lm

$(SIMULATED)/libcuda.so.1: $(BUILD)/gpu/check/simulator.o $(GPU_TILING) $(NATIVE)/codebook.so
	@mkdir -p $(@D)
	cp $(NATIVE)/codebook.so $(@D)
	ln -sf ../moonreel/native/libmoonreel.so $(@D)
	ln -sf $(@F) $(@D)/libmoonreel_cuda.so
	$(link_back_end) -lm
