# A site kernel's source is compiled for each device in each precision.
SITE_KERNELS := $(basename $(wildcard kernels/gauge/*.c))
SITE_VARIANTS := cpu-double cpu-single $(if $(NVCC),gpu-double gpu-single)
LIB_OBJECTS += $(foreach variant,$(SITE_VARIANTS),$(SITE_KERNELS:%=$(BUILD)/obj/%.$(variant).o))

# Nothing here passes a vector to another file, so GCC's notes on that convention do not apply.
WARNINGS += -Wno-psabi

$(BUILD)/obj/%.cpu-single.o $(BUILD)/obj/%.gpu-single.o: LQ_CPPFLAGS += -DLQ_SINGLE_PRECISION
$(BUILD)/obj/%.cpu-double.o $(BUILD)/obj/%.cpu-single.o: LQ_CFLAGS += -ffp-contract=fast

define site_kernel_rule
$$(BUILD)/obj/%.$(1).o: %.c $$(BUILD)/settings
	@mkdir -p $$(@D)
	$$(call say,$(2)) $$($(3))
endef
$(foreach precision,double single,\
    $(eval $(call site_kernel_rule,cpu-$(precision),CC,COMPILE))\
    $(eval $(call site_kernel_rule,gpu-$(precision),NVCC,COMPILE_CUDA)))
