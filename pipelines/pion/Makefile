SIZE = quick
SEED = 1

# KAPPA is the critical one, which makes the twist maximal. UNTWISTED lists others, taken at mu = 0.
# There are SEGMENTS times COUNT fields. A mass comes from the time slices FROM and T/2.
ifeq ($(SIZE),full)
BETA = 6
LATTICE = 16x16x16x32
CSW = 1.769
KAPPA = 0.135196
MUS = 0.005 0.01 0.02 0.04 0.06
UNTWISTED = 0.1324 0.1333 0.1342
SEGMENTS = 4
COUNT = 25
EVERY = 50
FROM = 12
MATRIX_LATTICE = 4
else
BETA = 5.7
LATTICE = 6x6x6x16
CSW = 0
KAPPA = 0.169
MUS = 0.04 0.06 0.1 0.15
UNTWISTED = 0.16
SEGMENTS = 2
COUNT = 12
EVERY = 10
FROM = 5
MATRIX_LATTICE = 2x2x2x4
endif

comma = ,
MU_LIST = $(subst $() ,$(comma),$(strip $(MUS)))
solve = lq-source --wall random --seed $(SEED) | lq-twist --inverse --csw $(CSW) --kappa

chain.gauge = lq-gen -L $(LATTICE) --beta $(BETA) --seed $(SEED) -n $(COUNT) --every $(EVERY)
measure.twisted = gauge | $(solve) $(KAPPA) --mu $(MU_LIST) | lq-measure -m pcac
$(foreach k,$(UNTWISTED),$(eval measure.kappa$k = gauge | $(solve) $k --mu 0 | lq-measure -m pion))

# $(call mass,PAIR): the m of cosh(m (t - T/2)) through the folded correlator at those two slices.
mass = acosh(({pion[$1]}($(FROM))+{pion[$1]}(T-$(FROM)))/2/{pion[$1]}(T/2))/(T/2-$(FROM))
pcac = ({pcac_numerator[$1]}($(FROM))+{pcac_numerator[$1]}(T-$(FROM)))/({pion[$1]}($(FROM))+{pion[$1]}(T-$(FROM)))
table.masses = twisted $(UNTWISTED:%=kappa%) | lq-stat \
    $(foreach pair,$(MUS:%=mu=%) $(UNTWISTED:%=kappa=%),--derive 'm_pi[$(pair),csw=$(CSW)]=$(call mass,$(pair))') \
    $(foreach mu,$(MUS),--effective-mass 'pion[mu=$(mu)]') \
    --derive 'm_pcac=$(call pcac,mu=$(firstword $(MUS)))'
figure.plateaus = masses | lq-plot --observable effective_mass --range 2:$(FROM)

# All masses come from the same fields, which the fit allows for.
table.chiral = twisted | lq-fit $(foreach mu,$(MUS),--derive 'm_pi_squared[mu=$(mu)]=($(call mass,mu=$(mu)))^2') \
    --observable m_pi_squared -x mu --model 'intercept+slope*x+curvature*x^2'
figure.chiral = chiral | lq-plot

job.sigma = lq-gen -L $(MATRIX_LATTICE) --beta $(BETA) --seed $(SEED) -n 1 | \
    lq-twist --matrix --csw $(CSW) --kappa $(KAPPA) --mu 0,$(MU_LIST) | OMP_NUM_THREADS=1 lq-svd
table.shift = sigma | awk -f spectrum.awk -v kappa=$(KAPPA) -v mus=0,$(MU_LIST)
table.lowest = sigma | awk -f spectrum.awk -v mus=0,$(MU_LIST) -v lowest=30
figure.spectrum = lowest | lq-plot

job.free = lq-gen -L 4x4x4x8 --start cold --thermalize 0 -n 1 --seed $(SEED) | lq-source --point 0,0,0,0 | \
    lq-twist --inverse --kappa 0.125 --mu 0.1 --tolerance 1e-12 | lq-measure -m pion | lq-stat -q

COMPARED = masses chiral shift free
include $(shell lq-study --rules)
