# Each source is compiled for each device and each kind of entry that it serves.
SVD_DEVICES := cpu $(if $(NVCC),gpu)
SVD_KINDS := real complex real_extended complex_extended
LIB_OBJECTS += $(foreach device,$(SVD_DEVICES),\
    $(SVD_KINDS:%=$(BUILD)/obj/kernels/svd/jacobi.$(device)_%.o) \
    $(patsubst %,$(BUILD)/obj/kernels/svd/passes.$(device)_%.o,real complex))

svd_flags = -DSVD_VARIANT=$(1) -DSVD_COMPLEX=$(if $(findstring complex,$(1)),1,0) \
    -DSVD_EXTENDED=$(if $(findstring extended,$(1)),1,0)

# Whatever CFLAGS says: scaling and double-double sums depend on the order written.
$(BUILD)/obj/kernels/svd/%.o: LQ_CFLAGS += -fno-fast-math -fno-math-errno
$(BUILD)/obj/kernels/svd/%.o: LQ_NVCCFLAGS += -Xfatbin -compress-all

define svd_kernel_rule
$$(BUILD)/obj/%.$(1).o: %.c $$(BUILD)/settings
	@mkdir -p $$(@D)
	$$(call say,$(2)) $$($(3)) $(call svd_flags,$(1))
endef
$(foreach kind,$(SVD_KINDS),\
    $(eval $(call svd_kernel_rule,cpu_$(kind),CC,COMPILE))\
    $(eval $(call svd_kernel_rule,gpu_$(kind),NVCC,COMPILE_CUDA)))

# The variant that leaves out no code.
$(BUILD)/lint/kernels/svd/jacobi.c.ok: LQ_CPPFLAGS += $(call svd_flags,cpu_complex_extended)
$(BUILD)/lint/kernels/svd/passes.c.ok: LQ_CPPFLAGS += $(call svd_flags,cpu_complex)

# The double-double arithmetic must survive this, so its test is built with it.
$(BUILD)/obj/tests/unit/svd-double-double.o: LQ_CFLAGS += -ffp-contract=fast
