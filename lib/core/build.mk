# What runs before the processor is checked must run on any processor.
$(BUILD)/obj/tools/%.o $(BUILD)/obj/lib/core/%.o: TARGET =
$(BUILD)/obj/lib/core/processor.o: TARGET = -march=$(ARCH)

# Static, so that core/threads.c can set the wait policy before libgomp reads it.
LIBS += -Wl,-u,lq_limit_spinning -l:libgomp.a
