# The rules of a study, which its Makefile includes last. lq-study(1) is the manual.
#
#   chain.NAME   = lq-gen OPTIONS       fields, in segments that each go on from the one before
#   fields.NAME  = FIELDS | COMMAND     other fields, from each segment
#   measure.NAME = FIELDS | COMMAND     a table, from each segment
#   runs.NAME    = COMMAND              a table, from one run for each $(SEGMENT)
#   job.NAME     = COMMAND              a table, from one run
#   table.NAME   = TABLES | COMMAND     a table, made in a moment and never sent to a cluster
#   figure.NAME  = TABLES | lq-plot OPTIONS

ifneq ($(firstword $(sort 4.2 $(MAKE_VERSION))),4.2)
$(error lq.mk needs GNU Make 4.2 or later)
endif

# Clusters have their own uses for such names.
$(foreach v,SIZE SIZES RESULTS DATA ARCHIVE SEGMENTS PUBLISHED COMPARED,\
    $(if $(filter environment,$(origin $v)),$(eval undefine $v)))

SIZES ?= quick full
SIZE ?= $(firstword $(SIZES))
RESULTS ?= $(SIZE)
SEGMENTS ?= 1
PUBLISHED ?= $(wildcard published.tsv)

# These two are any text, and reach the scripts through the environment alone.
override SLURM := $(value SLURM)
override ARCHIVE := $(value ARCHIVE)
export SLURM ARCHIVE

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.PHONY: all tables report verdict archive verify clean FORCE

### Words

space := $() $()
define newline


endef
rest = $(wordlist 2,$(words $1),$1)
same = $(and $(findstring $1,$2),$(findstring $2,$1))
without = $(if $1,$(call without,$(call rest,$1),$(subst $(firstword $1),,$2)),$2)
split_at = $(if $1,$(call split_at,$(call rest,$1),$(subst $(firstword $1), ,$2)),$2)
quoted = '$(subst ','\'',$1)'
before_pipe = $(subst ^, ,$(firstword $(subst |, ,$(subst $(space),^,$(strip $1)))))
after_pipe = $(wordlist $(words x x $(call before_pipe,$1)),$(words $1),$1)

IN_NAMES := 0 1 2 3 4 5 6 7 8 9 a b c d e f g h i j k l m n o p q r s t u v w x y z \
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z . _ - +

# $(call demand_plain,WHAT,TEXT,FURTHER CHARACTERS): TEXT means nothing to make or to a shell.
demand_plain = $(if $(strip $(call without,$(IN_NAMES) $3,$2))$(findstring $(newline),$2),\
    $(error $1: '$2' may hold only letters, digits and . _ - + $3))
demand_word = $(if $(filter-out 1,$(words $2))$(filter -%,$2),\
    $(error $1: '$2' must be one word that does not start with -))$(call demand_plain,$1,$2,$3)

### What the user typed

IN_PARAMETERS := , : = /
MAKEFILES_OF_STUDY := $(filter $(wildcard * */*),$(MAKEFILE_LIST))
# Where a study runs changes none of its results.
PLACES := RESULTS DATA ARCHIVE SLURM PATH TMPDIR LQ_% OMP_% CUDA_%
PARAMETERS := $(sort $(filter-out $(PLACES),\
    $(foreach v,$(.VARIABLES),$(if $(filter command,$(origin $v)),$v))))
STUDY_TEXT := $(foreach f,$(MAKEFILES_OF_STUDY),$(subst $(newline), ,$(file <$f)))
names_of = $(sort $(foreach kind,$1,$(patsubst $(kind).%,%,$(filter $(kind).%,$(.VARIABLES)))))
OWN_VARIABLES := SIZE SEGMENTS PUBLISHED $(addprefix segments.,$(call names_of,chain runs))
is_known = $(or $(filter $(OWN_VARIABLES),$1),$(findstring $$($1),$(STUDY_TEXT)),\
    $(findstring $(space)$1 =,$(space)$(STUDY_TEXT)))

$(foreach v,$(PARAMETERS),$(call demand_plain,$v,$(value $v),$(IN_PARAMETERS)))
$(if $(filter 0,$(MAKELEVEL)),$(foreach v,$(PARAMETERS),\
    $(if $(call is_known,$v),,$(error this study has no variable $v))))
$(if $(filter-out $(SIZES),$(or $(SIZE),none)),$(error SIZE: '$(SIZE)' is not one of $(SIZES)))
$(call demand_word,RESULTS,$(RESULTS),/)
$(if $(DATA),$(call demand_word,DATA,$(DATA),/))
$(if $(wildcard $(RESULTS)/.steps),,$(if $(wildcard $(RESULTS)/* $(RESULTS)/.[!.]*),\
    $(error RESULTS: $(RESULTS) holds other files; name a new folder)))

# A variable that is merely left out must not replace the results that were made with it.
GIVEN := $(RESULTS)/.steps/variables
setting = $1=$(subst $(space),^,$(strip $($1)))
check_kept = $(if $(or $(filter $1,$(PARAMETERS)),$(filter $2,$(call setting,$1))),,$(error $(RESULTS) was made \
    with $(subst ^, ,$2). Give $1 again, or remove $(GIVEN) to go on with the Makefile's value))
$(if $(filter-out clean verify,$(or $(MAKECMDGOALS),all)),\
    $(foreach pair,$(file <$(GIVEN)),$(call check_kept,$(firstword $(subst =, ,$(pair))),$(pair))))
TO_KEEP := $(foreach v,$(filter-out PUBLISHED,$(sort SIZE $(PARAMETERS))),$(call setting,$v))

FIELDS := $(call names_of,chain fields)
TABLES := $(call names_of,chain measure runs job table)
FIGURES := $(call names_of,figure)

$(foreach name,$(FIELDS) $(TABLES) $(FIGURES),$(call demand_word,a step's name,$(name)))
$(foreach name,$(FIELDS) $(TABLES),\
    $(if $(word 2,$(filter $(addsuffix .$(name),chain fields measure runs job table),$(.VARIABLES))),\
        $(error two steps are called $(name))))
$(if $(filter comparison,$(TABLES)),$(error the name comparison is taken by the report))

### Inputs

inputs_of = $(or $(if $(filter-out |%,$(firstword $($1))),$(if $(filter |,$($1)),$(call before_pipe,$($1)))),\
    $(error $1 must have the form INPUTS | COMMAND))
# $(call outside,STEP,FILE,KIND): an input that no step makes.
outside = $(call demand_word,$1,$2,/)$(or $(wildcard $2),\
    $(error $1: '$2' is neither a file nor the name of $3))
in_data = $(if $(filter /%,$1),,$(DATA:%=%/))$1

tables_in = $(foreach input,$2,\
    $(if $(filter $(input),$(TABLES)),$(RESULTS)/$(input).tsv,$(call outside,$1,$(input),a table)))
# A file of fields is a segment.
fields_for = $(foreach input,$(call inputs_of,$1),$(if $(filter $(input),$(FIELDS)),\
    $(FILES_$(input):%=$(RESULTS)/%),$(call outside,$1,$(call in_data,$(input)),fields)))

# The names of a step's segments must fit on one command line.
NUMBERS := $(shell seq 1000)
up_to = $(if $(and $(filter 1,$(words $1)),$(filter $(NUMBERS),$1)),$(wordlist 1,$1,$(NUMBERS)),\
    $(error SEGMENTS: '$1' is not a whole number from 1 to 1000))
own_numbers = $(call up_to,$(or $(segments.$1),$(SEGMENTS)))
each = $(if $(word 1001,$1),$(error a step has more than 1000 inputs; pack files of fields with tar),\
    $(wordlist 1,$(words $1),$(NUMBERS)))

$(foreach name,$(call names_of,chain),\
    $(eval FILES_$(name) := $(patsubst %,$(name)/%.lq,$(call own_numbers,$(name)))))
$(foreach name,$(call names_of,fields),\
    $(eval FILES_$(name) = $$(patsubst %,$(name)/%.lq,$$(call each,$$(call fields_for,fields.$(name))))))

### Steps

# $(call step,FILE,heavy or light,INPUTS,COMMAND): the command gets the inputs as "$@", and writes
# "$draft". It is kept in a file that the result depends on, and that is rewritten when it changes.
# The result also depends on the study's files that the command names.
step = $(eval COMMAND_$1 := : $$(patsubst $(RESULTS)/%,%,$$(strip $$3))$$(call corrections,$$4); $$(subst $$(newline), ,$$4))\
    $(eval $(call rules,$1,$2,$(strip $3),$(call files_in,$4),$(RESULTS)/.steps/$1/command))
# Results from before a correction of lq must not be mixed with later ones.
corrections = $(if $(findstring --csw,$1), clover-term-with-trace)
AROUND_FILES := ' " < = ; | ( )
files_in = $(sort $(foreach w,$(filter-out . .. /% ../% $(RESULTS)/%,$(patsubst ./%,%,$(call split_at,$(AROUND_FILES),$1))),\
    $(and $(findstring .,$w),$(realpath $w),$(if $(wildcard $w/.),,$w))))
# A file that was moved or unpacked into place keeps an old date, but not that of its last change.
if_replaced = $(and $(strip $2),$(wildcard $1),$(shell find -L $2 -cnewer $1),FORCE)
define rules
$(if $(filter-out $(RESULTS)/%,$3)$4,OUTSIDE += $(filter-out $(RESULTS)/%,$3) $4)
$(RESULTS)/$1: $5 $3 $4 $(call if_replaced,$(RESULTS)/$1,$(filter-out $(RESULTS)/%,$3) $4)
	@lq-study --script step $(RESULTS) $1 $2 '$3' '$4'
$5: $(if $(call same,$(COMMAND_$1),$(subst $(newline),,$(file <$5))),,FORCE)
	@mkdir -p $$(@D) && echo '$$(TO_KEEP)' >$$@.new && mv $$@.new $(GIVEN) && \
	    printf '%s\n' $$(call quoted,$$(COMMAND_$1)) >$$@.new && mv $$@.new $$@
endef

seeded = $(if $(filter lq-gen lq-pa-ising,$($1)),$(if $(filter --seed --seed=% -s,$($1)),,\
    $(error $1 needs a --seed, or it could not be repeated)))$($1)
to_draft = { $1; } >"$$draft"
join_step = $(call step,$1.tsv,light,$(addprefix $(RESULTS)/,$2),cat "$$@" >"$$draft")

chain_steps = $(call join_step,$1,$(FILES_$1:=.log))$(foreach SEGMENT,$(call each,$(FILES_$1)),\
    $(call step,$1/$(SEGMENT).lq,heavy,$(patsubst %,$(RESULTS)/$1/%.lq,$(filter-out 0,$(word $(SEGMENT),0 $(NUMBERS)))),\
        $(call seeded,chain.$1) $${1:+--resume "$$1"} -o "$$draft" --log "$$draft.log"))

# A segment's log comes with its fields, and outlasts them.
$(RESULTS)/%.lq.log: $(RESULTS)/%.lq
	@touch -c $@

# $(call filter_steps,COMMAND,NAME,ENDING,INPUTS). lq-select labels foreign fields by their file's name.
filter_steps = $(foreach SEGMENT,$(call each,$4),\
    $(call step,$2/$(SEGMENT).$3,heavy,$(word $(SEGMENT),$4),$(if $(filter $(RESULTS)/%,$(word $(SEGMENT),$4)),\
        exec <"$$1";,lq-select "$$1" |) $(call to_draft,$1)))
fields_steps = $(call filter_steps,$(call after_pipe,$(fields.$1)),$1,lq,$(call fields_for,fields.$1))
measure_steps = $(call filter_steps,$(call after_pipe,$(measure.$1)),$1,tsv,$(call fields_for,measure.$1))\
    $(call join_step,$1,$(patsubst %,$1/%.tsv,$(call each,$(call fields_for,measure.$1))))

runs_steps = $(call join_step,$1,$(patsubst %,$1/%.tsv,$(call own_numbers,$1)))\
    $(foreach SEGMENT,$(call own_numbers,$1),\
        $(call step,$1/$(SEGMENT).tsv,heavy,,$(call to_draft,$(call seeded,runs.$1))))
job_steps = $(call step,$1.tsv,heavy,,$(call to_draft,$(call seeded,job.$1)))

light_step = $(call step,$1,light,$(call tables_in,$2,$(call inputs_of,$2)),\
    cat "$$@" | $(call to_draft,$(call after_pipe,$($2)) $3))
table_steps = $(call light_step,$1.tsv,table.$1)
figure_steps = $(call light_step,$1.svg,figure.$1,--format svg)

$(foreach kind,chain fields measure runs job table figure,\
    $(foreach name,$(call names_of,$(kind)),$(call $(kind)_steps,$(name))))

# Fields that have been measured may be deleted.
FIELD_FILES := $(foreach name,$(FIELDS),$(FILES_$(name):%=$(RESULTS)/%))
.SECONDARY: $(or $(FIELD_FILES),none)

### Goals

COMPARED_FILES := $(strip $(call tables_in,COMPARED,$(COMPARED)))
PUBLISHED_FILES := $(strip $(call tables_in,PUBLISHED,$(PUBLISHED)))
COMPARISON := $(and $(COMPARED_FILES),$(PUBLISHED_FILES),$(RESULTS)/comparison.tsv)
compare = lq-compare $1 $(PUBLISHED_FILES:%=--published %) $(COMPARED_FILES)
COMPARISON_INPUTS := $(if $(COMPARISON),$(PUBLISHED_FILES) $(COMPARED_FILES))
SETTINGS := $(foreach v,$(sort SIZE $(PARAMETERS)),'$v=$($v)')

$(if $(COMPARISON),$(call step,comparison.tsv,light,$(COMPARISON_INPUTS),$(call to_draft,$(call compare))))
$(call step,report.md,light,$(COMPARISON_INPUTS),$(call to_draft,\
    lq-study --script report $(or $(wildcard README.md),/dev/null) '$(FIGURES)' $(SETTINGS) \
    $(if $(COMPARISON),; $(call compare,--markdown))))

TABLE_FILES := $(TABLES:%=$(RESULTS)/%.tsv) $(COMPARISON)
FIGURE_FILES := $(FIGURES:%=$(RESULTS)/%.svg)
READ_FIELDS := $(foreach reader,$(filter fields.% measure.%,$(.VARIABLES)),$(call inputs_of,$(reader)))
FINAL_FIELDS := $(filter-out $(READ_FIELDS),$(call names_of,fields))

tables: $(TABLE_FILES) $(foreach name,$(FINAL_FIELDS),$(FILES_$(name):%=$(RESULTS)/%))
report: tables $(FIGURE_FILES) $(RESULTS)/report.md
all: report
verdict: tables
all verdict:
	@$(if $(COMPARISON),echo && $(call compare,--markdown --strict))

archive: report
	@lq-study --script archive $(RESULTS) \
	    '$(sort $(MAKEFILES_OF_STUDY) $(filter-out $(OUTSIDE_FIELDS),$(OUTSIDE)))' \
	    $(or $(DATA),.) '$(patsubst $(if $(DATA),$(DATA)/)%,%,$(OUTSIDE_FIELDS))' \
	    '$(notdir $(TABLE_FILES) $(FIGURE_FILES)) report.md' $(SETTINGS)
OUTSIDE_FIELDS = $(sort $(foreach file,$(filter-out $(FIELDS),$(READ_FIELDS)),$(call in_data,$(file))))

verify:
	@lq-study --script verify $(SIZE) $(DATA)

clean:
	rm -rf $(RESULTS)
