PACKAGES += libfftw3-dev
LIBS += -lfftw3 -lfftw3f

# With nvcc, every .cu file under lib/device/ and kernels/ joins the library.
ifneq ($(NVCC),)
# Compute capabilities to build for: those of the cards here, else A100 and H100.
ifeq ($(origin CUDA_ARCH),undefined)
CUDA_ARCH := $(or $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
                          | grep -E '^[0-9.]+$$' | tr -d . | sort -nu),80 90)
endif
CUDA_LIBRARIES := $(dir $(realpath $(NVCC)))../lib64

LQ_CPPFLAGS += -DLQ_WITH_CUDA
LQ_NVCCFLAGS = -O2 -Werror all-warnings -Xcompiler -Wall,-fno-exceptions,-fno-threadsafe-statics \
    $(foreach a,$(CUDA_ARCH),-gencode arch=compute_$(a),code=sm_$(a)) \
    -gencode arch=compute_$(lastword $(CUDA_ARCH)),code=compute_$(lastword $(CUDA_ARCH))
COMPILE_CUDA = $(NVCC) $(LQ_CPPFLAGS) $(LQ_NVCCFLAGS) $(NVCCFLAGS) -MMD -MP -x cu -c $< -o $@
LIB_OBJECTS += $(call objects,$(wildcard lib/device/*.cu kernels/*/*.cu))
LIBS += -L$(CUDA_LIBRARIES) -Wl,-rpath,$(abspath $(CUDA_LIBRARIES)) -lcudart_static -ldl -lrt

$(BUILD)/obj/%.o: %.cu $(BUILD)/settings
	@mkdir -p $(@D)
	$(call say,NVCC) $(COMPILE_CUDA)
endif
