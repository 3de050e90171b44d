# lq. The targets and variables are described in README.md.
# Sources are found by their place; a folder adds its packages, libraries and flags in build.mk.

BUILD ?= build
PREFIX ?= /usr/local
ARCH ?= native
CFLAGS ?= -O2
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
ifeq ($(origin CC),default)
CC = gcc
endif

ifeq ($(filter clean,$(MAKECMDGOALS))$(filter-out 0,$(MAKELEVEL)),)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all setup demo test checks bundle check-gpu bench install lint format clean FORCE

PACKAGES := gcc libc6-dev bats libcmocka-dev librandom123-dev
LINT_PACKAGES := clang-format clang-tidy shellcheck
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
LQ_CPPFLAGS := -D_GNU_SOURCE -I. -Ilib
LQ_CFLAGS = -std=c11 -fopenmp -fno-math-errno -ffp-contract=off $(WARNINGS) $(TARGET)
TARGET = -march=$(ARCH)
LIBS :=

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
LIB_OBJECTS := $(call objects,$(wildcard lib/*/*.c lib/*/*/*.c))
TOOLS := $(patsubst tools/%.c,$(BUILD)/bin/%,$(wildcard tools/*.c))
programs = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/$(1)/*.c))
UNIT_TESTS := $(call programs,unit)
CHECKS := $(call programs,gpu) $(call programs,bench) $(call programs,support)
REFERENCE := $(call objects,$(wildcard tests/reference/*.c))

include $(wildcard lib/*/build.mk kernels/build.mk kernels/*/build.mk tests/*/build.mk)

# With `make setup X`, nothing else starts until the packages are there.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))
say = $(if $(V),,@echo '  $(1) $@';)
COMPILE = $(CC) $(LQ_CPPFLAGS) $(CPPFLAGS) $(CFLAGS) $(LQ_CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed $^ $(LIBS) -pthread -lm $(LDLIBS) -o $@

all: $(TOOLS)
checks: $(CHECKS)

setup:
	@tests/install-packages $(PACKAGES) $(if $(filter lint,$(MAKECMDGOALS)),$(LINT_PACKAGES))

# Objects depend on this file, which changes when the way they are built does.
SETTINGS := $(CC) $(CPPFLAGS) $(CFLAGS) $(ARCH) $(NVCC) $(NVCCFLAGS) $(CUDA_ARCH)
$(BUILD)/settings: FORCE | $(AFTER_SETUP)
	@mkdir -p $(@D); echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' > $@

$(BUILD)/obj/%.o: %.c $(BUILD)/settings
	@mkdir -p $(@D)
	$(call say,CC) $(COMPILE)

$(BUILD)/liblq.a: $(LIB_OBJECTS)
$(BUILD)/libreference.a: $(REFERENCE)
$(BUILD)/liblq.a $(BUILD)/libreference.a:
	$(call say,AR) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(BUILD)/liblq.a
	@mkdir -p $(@D)
	$(call say,LD) $(LINK)

$(UNIT_TESTS): LIBS += -lcmocka
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libreference.a $(BUILD)/liblq.a
	@mkdir -p $(@D)
	$(call say,LD) $(LINK)

demo: export PATH := $(abspath $(BUILD))/bin:$(PATH)
demo: all
	lq-gen -n 100 | lq-gaugefix | lq-measure -m plaquette,theta | lq-stat

# ONLY=word runs just the test files whose names hold that word.
test: all $(UNIT_TESTS) $(call programs,support) | $(filter lint,$(MAKECMDGOALS))
	@tests/run $(BUILD) $(ONLY)

check-gpu: all checks
	@tests/run-each $(BUILD) gpu $(ONLY)

bench: all checks
	@tests/run-each $(BUILD) bench $(ONLY)

bundle: all checks
	@tests/bundle $(BUILD) $(BUILD)/bundle

install: all
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(TOOLS)
	$(foreach section,1 5 7,install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man$(section)' \
	    share/man/*.$(section) &&) true
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/lq' *.md LICENSE share/doc/* formats/*

SOURCES := $(shell find tools lib kernels tests -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')
SCRIPTS := $(shell grep -rlE '^\#!.*(bash|bats)|^\# shellcheck shell' .ci tests $(wildcard pipelines))
LINTED := $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(SOURCES)))

$(BUILD)/lint/%.ok: % .clang-tidy | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(call say,LINT) $(CC) $(LQ_CPPFLAGS) $(LQ_CFLAGS) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(LQ_CPPFLAGS) -std=c11 $(TARGET) > $@.log 2>&1 || { cat $@.log; false; }
	@touch $@

lint: $(LINTED)
	@clang-format --dry-run --Werror $(SOURCES)
	@shellcheck -x -P SCRIPTDIR $(SCRIPTS)

format:
	@clang-format -i $(SOURCES)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj $(BUILD)/lint -name '*.d' 2>/dev/null)
