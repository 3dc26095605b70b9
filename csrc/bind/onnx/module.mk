# Built only where ONNX Runtime is: in the folder ONNXRUNTIME, which scripts/setup-models fills, or
# else wherever pkg-config finds it. The makers and conda-forge put the header in different places.
ONNXRUNTIME ?= build/onnxruntime
ONNX_ROOT := $(abspath $(ONNXRUNTIME))
ONNX_HEADER := $(firstword $(wildcard $(addsuffix /onnxruntime_c_api.h,\
  $(addprefix $(ONNX_ROOT)/include,/. /onnxruntime /onnxruntime/core/session))))
onnx_DIRS := csrc/onnx

ifneq ($(ONNX_HEADER),)
MODULES += onnx
onnx_CFLAGS := -isystem $(dir $(ONNX_HEADER))
onnx_LIBS := $(ONNX_ROOT)/lib/libonnxruntime.so -Xlinker -rpath=$(ONNX_ROOT)/lib
else ifeq ($(shell $(PKG_CONFIG) --exists libonnxruntime && echo found),found)
MODULES += onnx
onnx_PACKAGES := libonnxruntime
else
tidy/csrc/onnx/graph.c: ;
endif
