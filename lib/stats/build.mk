PACKAGES += libgsl-dev libfftw3-dev

# Static, so that these run where neither is installed. For them alone, so that GSL's plain BLAS
# never stands in for a tuned one.
STATS_LIBS := -l:libgsl.a -l:libgslcblas.a -l:libfftw3.a
$(addprefix $(BUILD)/bin/,lq-stat lq-fit lq-plot): LIBS += $(STATS_LIBS)
$(filter $(BUILD)/tests/unit/stats_%,$(UNIT_TESTS)): LIBS += $(STATS_LIBS)

$(BUILD)/obj/lib/stats/correlate.o: LQ_CFLAGS += -ffp-contract=fast
