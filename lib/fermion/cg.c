#include "fermion/cg.h"

#include "core/log.h"
#include "core/memory.h"
#include "fermion/block_craig.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    lq_solver solver;
    lq_device device;
    lq_precision first;
    void *memory;
    size_t size;
} cg;

size_t lq_cg_size(const lq_lattice *lattice, lq_precision first, int width)
{
    size_t usual = lq_block_craig_size(lattice, first, width),
           last = lq_craig_size(lattice, LQ_DOUBLE);
    return usual > last ? usual : last;
}

static lq_error make_room(cg *method, const lq_lattice *lattice, int count)
{
    size_t size = lq_cg_size(lattice, method->first, count);
    if (size <= method->size)
        return NULL;
    lq_device_free(method->device, method->memory);
    *method = (cg){method->solver, lattice->device, method->first, NULL, 0};
    LQ_TRY(lq_device_allocate(method->device, size, "the solver's vectors", &method->memory));
    method->size = size;
    return NULL;
}

/* A wider precision takes fewer systems at a time. */
static lq_error run_stage(const cg *method, lq_craig_stage stage, lq_system *const *systems,
                          int count)
{
    int room = (int)(method->size / lq_craig_size(stage.dirac->gauge->lattice, stage.precision));
    for (int first = 0; first < count; first += room)
        LQ_TRY(lq_craig(stage, systems + first, count - first < room ? count - first : room));
    return NULL;
}

/* A block's iterations cost 1.3 times as much. It wins that back if it can resolve the modes below
 * mu, whose number grows with the volume. The limit is fitted to timings at beta = 6. */
static bool a_block_pays(const lq_dirac *dirac, int count)
{
    double volume = (double)lq_volume(dirac->gauge->lattice->extents);
    return count >= 4 && fabs(dirac->quark.mu) <= fmin(0.04, 4.2 * sqrt(count / volume));
}

static int keep_unsolved(lq_stopping stopping, lq_system **systems, int count)
{
    int left = 0;
    for (int i = 0; i < count; i++)
        if (systems[i]->residual > stopping.tolerance &&
            systems[i]->iterations < stopping.max_iterations)
            systems[left++] = systems[i];
    return left;
}

/* The series' last step must not pass the limit. Should it ever stall, the others get their turn.
 */
static lq_craig_stage first_stage(const cg *method, lq_dirac *dirac, lq_stopping stopping)
{
    enum { MOST_WITH_SERIES = 20000 };
    int terms = lq_series_terms(dirac->quark);
    if (terms > 1) {
        uint64_t most =
            stopping.max_iterations < MOST_WITH_SERIES ? stopping.max_iterations : MOST_WITH_SERIES;
        stopping.max_iterations = most < (uint64_t)terms ? 0 : most - (uint64_t)terms + 1;
    }
    return (lq_craig_stage){dirac, method->first, stopping, method->memory, terms};
}

/* What the block and the series leave goes on without them, and what one precision cannot solve in
 * the next. Double precision comes twice, since a new start removes the rounding errors of the
 * first. */
static lq_error improve(lq_solver *solver, lq_dirac *dirac, lq_stopping stopping,
                        lq_system *const *systems, int count)
{
    cg *method = (cg *)solver;
    LQ_TRY(make_room(method, dirac->gauge->lattice, count));
    lq_system *unsolved[LQ_MAX_BATCH];
    for (int i = 0; i < count; i++)
        unsolved[i] = systems[i];
    lq_craig_stage stage = first_stage(method, dirac, stopping);
    if (a_block_pays(dirac, count)) {
        LQ_TRY(lq_block_craig(stage, unsolved, count));
        count = keep_unsolved(stopping, unsolved, count);
        if (count > 0)
            lq_detail("after %" PRIu64 " iterations as a block, the sources go on one by one",
                      unsolved[0]->iterations);
    }
    if (stage.terms > 1) {
        LQ_TRY(run_stage(method, stage, unsolved, count));
        count = keep_unsolved(stopping, unsolved, count);
    }
    for (int precision = (int)method->first; precision >= -1 && count > 0; precision--) {
        stage = (lq_craig_stage){dirac, precision < 0 ? LQ_DOUBLE : precision, stopping,
                                 method->memory, 1};
        if (precision < (int)method->first)
            lq_detail("%d of the sources go on in %s precision", count,
                      lq_spinor_precision_names[stage.precision]);
        LQ_TRY(run_stage(method, stage, unsolved, count));
        count = keep_unsolved(stopping, unsolved, count);
    }
    return NULL;
}

static void release(lq_solver *solver)
{
    cg *method = (cg *)solver;
    lq_device_free(method->device, method->memory);
    free(method);
}

lq_solver *lq_new_cg(lq_precision first)
{
    cg *method = lq_new(sizeof *method);
    *method = (cg){{improve, release}, .first = first};
    return &method->solver;
}
