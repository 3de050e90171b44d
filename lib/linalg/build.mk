# Whatever CFLAGS says: scaling and double-double sums depend on the order written.
$(BUILD)/obj/lib/linalg/%.o: LQ_CFLAGS += -fno-fast-math -fno-math-errno
