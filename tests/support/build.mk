$(BUILD)/tests/support/ising-pulls: LIBS += $(STATS_LIBS)
