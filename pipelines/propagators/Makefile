SIZE = quick
SEED = 1
BETA = 5.8

# There are SEGMENTS times COUNT fields.
ifeq ($(SIZE),full)
LATTICE = 16
SEGMENTS = 2
COUNT = 20
EVERY = 50
ANNEAL = 2000
GHOST_MOMENTA = axis:2,4:0:0:0
else
LATTICE = 8
SEGMENTS = 2
COUNT = 8
EVERY = 20
ANNEAL = 400
GHOST_MOMENTA = axis:2
endif

chain.gauge = lq-gen -L $(LATTICE) --beta $(BETA) --seed $(SEED) -n $(COUNT) --every $(EVERY)
fields.first = gauge | lq-gaugefix
fields.annealed = gauge | lq-gaugefix --anneal $(ANNEAL) --seed $(SEED)
measure.gluons = first annealed | lq-measure -m link_trace,gluon
measure.ghosts = first annealed | lq-measure -m ghost --momenta $(GHOST_MOMENTA)

# Both copies come from the same fields, so their ratios have far smaller errors than either.
FIRST = [gauge=landau]
ANNEALED = [gauge=landau,anneal=$(ANNEAL)]
table.means = gluons ghosts | lq-stat \
    --derive 'gain={link_trace$(ANNEALED)}-{link_trace$(FIRST)}' \
    --derive 'gluon_ratio={gluon$(ANNEALED)}/{gluon$(FIRST)}' \
    --derive 'ghost_ratio={ghost$(ANNEALED)}/{ghost$(FIRST)}' \
    --derive 'ghost_dressing[copy=first]=x*{ghost$(FIRST)}' \
    --derive 'ghost_dressing[copy=annealed]=x*{ghost$(ANNEALED)}'
figure.propagators = means | lq-plot --range :4 \
    --observable gluon --observable ghost_dressing --observable gluon_ratio --observable ghost_ratio

# What can be held to a known value: the ensemble, the annealer's temperature and the free ghost.
table.ensemble = gauge | grep -v polyakov | lq-stat --drop 200
measure.heated = first | lq-select --first 1 | lq-gaugefix --anneal 500 --seed $(SEED) \
    --temp-max 0.3 --temp-min 0.3 --log - --log-every 1 -o /dev/null | awk -f equipartition.awk
table.temperature = heated | lq-stat --drop 100 --ensemble T=0.3
job.free = lq-gen -L $(LATTICE) --start cold --thermalize 0 -n 1 --seed $(SEED) | \
    lq-measure -m ghost --momenta 1:0:0:0 | lq-stat -q --derive 'free_dressing=x*{ghost}'

COMPARED = means ensemble temperature free
include $(shell lq-study --rules)
