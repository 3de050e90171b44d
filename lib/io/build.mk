PACKAGES += libarchive-dev libdeflate-dev zlib1g-dev libzstd-dev liblzma-dev libbz2-dev nettle-dev

# Static, so that a tool carries only the formats that it reads, starts fast, and runs on clusters
# that lack these libraries. libarchive's zip reader needs nettle, and its writers name every
# format, one of which needs libxml2 unless it is collected as unused.
IO_LIBS := -Wl,--gc-sections $(patsubst %,-l:lib%.a,archive deflate z zstd lzma bz2 nettle)
LIBS += $(IO_LIBS)

# Only inlined functions pass these vectors.
$(BUILD)/obj/lib/io/inspect.o $(BUILD)/lint/lib/io/inspect.c.ok: LQ_CFLAGS += -Wno-psabi

# Lets the predictor's comparisons be vectorised. No value changes.
$(BUILD)/obj/lib/io/stream/predict.o: LQ_CFLAGS += -fno-trapping-math -ftree-vectorize

# Where gcc 12.2 puts a complex product into one vector it fuses it, despite -ffp-contract=off. The
# predictor's vectors run over links, which is safe.
$(BUILD)/obj/lib/io/stream/predict.o $(BUILD)/obj/lib/io/foreign/traces.o: LQ_CFLAGS += -fno-tree-slp-vectorize
$(BUILD)/obj/lib/io/reshape.o $(BUILD)/obj/tests/support/stream-reader.o: LQ_CFLAGS += -fno-tree-vectorize
