/* Gauge fixing from start to finish: annealing if it is asked for, then a maximiser, in single
 * precision as far as that goes and in double precision from there. */
#ifndef LQ_GAUGE_FIX_H
#define LQ_GAUGE_FIX_H

#include "gauge/anneal.h"
#include "gauge/ascent.h"

typedef enum {
    LQ_AUTO,    /* the faster on the device: LQ_FOURIER on a CPU, LQ_HYBRID on a GPU */
    LQ_FOURIER, /* overrelaxes briefly at the start, and whenever it stalls */
    LQ_OVERRELAX,
    LQ_HYBRID /* overrelaxes, and goes over to LQ_FOURIER if that is slow */
} lq_fix_method;

/* In that order, and NULL. */
extern const char *const lq_fix_method_names[];

typedef struct {
    lq_gauge gauge;
    lq_fix_method method;
    double tolerance;        /* on worst_theta */
    double omega;            /* from 1 to below 2; NaN chooses it from the extents */
    uint64_t max_iterations; /* after the annealing */
    lq_annealing annealing;
    lq_orbit_watcher watcher;
} lq_fix_settings;

/* The work space for the fields of one lattice. All zero is none, which may be freed. */
typedef struct {
    lq_fix_settings settings;
    lq_su3_field g; /* the transformation that was found last */
    lq_su3_field rough_links, rough_g;
    lq_ascent *ascent; /* from when it is first needed */
} lq_fixer;

typedef struct {
    uint64_t iterations, single_iterations; /* all, and those of them in single precision */
    uint64_t stalls;                        /* times that one method took over from the other */
    lq_gauge_condition condition;           /* measured on the transformed links */
} lq_fix_result;

/* The most bytes that a fixer takes on the lattice's device. */
size_t lq_fixer_size(const lq_lattice *lattice, const lq_fix_settings *settings);

LQ_CHECKED lq_error lq_fixer_create(const lq_lattice *lattice, const lq_fix_settings *settings,
                                    lq_fixer *fixer);
void lq_fixer_free(lq_fixer *fixer);

/* Transforms links of double precision to a maximum of the functional, starting from the gauge
 * that they are in or from a random one. `key` decides all random numbers. If the iterations run
 * out, the error is LQ_UNCONVERGED and gives the theta reached. */
LQ_CHECKED lq_error lq_fix_gauge(lq_fixer *fixer, lq_su3_field *links, bool random_start,
                                 uint64_t key, lq_fix_result *result);

#endif
