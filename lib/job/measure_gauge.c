#include "job/measure_gauge.h"

#include "core/memory.h"
#include "core/text.h"
#include "gauge/condition.h"
#include "gauge/ghost.h"
#include "gauge/gluon.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Loose enough for fields that other programs fixed in single precision. */
static const double LARGEST_FIXED_THETA = 1e-6;

typedef struct {
    const char *name, *default_momenta;
    bool with_zero;
    lq_error (*compute)(const lq_su3_field *links, const lq_momenta *momenta, double *values);
} propagator;

static lq_gauge gauge_of(const lq_header *header)
{
    const char *name = lq_header_get(header, "gauge");
    return name && lq_find_name(lq_gauge_names, name) == LQ_COULOMB ? LQ_COULOMB : LQ_LANDAU;
}

lq_error lq_measure_theta(const lq_subject *subject)
{
    lq_gauge_condition condition;
    LQ_TRY(lq_measure_gauge_condition(subject->links, NULL, gauge_of(subject->header), &condition));
    return lq_put_row(subject, (lq_row){"theta", NULL, LQ_FEELS_GAUGE, NAN, condition.theta});
}

/* Other formats do not record the gauge, so a field without that key may be in either. */
static lq_error find_fixed_gauge(const lq_subject *subject, const char *name, lq_gauge *gauge)
{
    lq_gauge_condition condition;
    *gauge = gauge_of(subject->header);
    LQ_TRY(lq_measure_gauge_condition(subject->links, NULL, *gauge, &condition));
    double theta = condition.worst_theta;
    const char *expected = *gauge == LQ_LANDAU ? "Landau" : "Coulomb";
    if (theta > LARGEST_FIXED_THETA && !lq_header_get(subject->header, "gauge")) {
        *gauge = LQ_COULOMB;
        LQ_TRY(lq_measure_gauge_condition(subject->links, NULL, *gauge, &condition));
        theta = fmin(theta, condition.worst_theta);
        expected = "Landau or Coulomb";
    }
    if (theta <= LARGEST_FIXED_THETA)
        return NULL;
    return lq_fail(LQ_FAILURE,
                   "the %s propagator needs a gauge-fixed field, and this one is not in %s gauge "
                   "(theta is %.3g, above %g); pass it through lq-gaugefix",
                   name, expected, theta, LARGEST_FIXED_THETA);
}

static lq_error put_rows(const lq_subject *subject, const char *name, const lq_momenta *momenta,
                         const double *values)
{
    bool unrecorded = momenta->directions != lq_gauge_directions(gauge_of(subject->header));
    for (size_t i = 0; i < momenta->count; i++) {
        const uint32_t *n = momenta->items[i].n;
        char *label = lq_format("n=%" PRIu32 ":%" PRIu32 ":%" PRIu32 ":%" PRIu32 "%s", n[0], n[1],
                                n[2], n[3], unrecorded ? ",gauge=coulomb" : "");
        double squared = lq_momentum_squared(momenta->extents, momenta->items[i]);
        lq_error error =
            lq_put_row(subject, (lq_row){name, label, LQ_FEELS_GAUGE, squared, values[i]});
        free(label);
        LQ_TRY(error);
    }
    return NULL;
}

static lq_error measure_propagator(const lq_subject *subject, propagator kind, const char *choice)
{
    lq_gauge gauge;
    LQ_TRY(find_fixed_gauge(subject, kind.name, &gauge));
    lq_momenta momenta = {subject->links->lattice->extents,
                          .directions = lq_gauge_directions(gauge)};
    LQ_TRY(lq_error_at(
        lq_choose_momenta(choice ? choice : kind.default_momenta, kind.with_zero, &momenta),
        "--momenta"));
    double *values = lq_new(momenta.count * sizeof *values);
    lq_error error = kind.compute(subject->links, &momenta, values);
    error = error ? error : put_rows(subject, kind.name, &momenta, values);
    free(values);
    free(momenta.items);
    return error;
}

lq_error lq_measure_gluon(const lq_subject *subject, const char *momenta)
{
    propagator gluon = {"gluon", "axis:1,cylinder", true, lq_gluon_propagator};
    return measure_propagator(subject, gluon, momenta);
}

lq_error lq_measure_ghost(const lq_subject *subject, const char *momenta)
{
    propagator ghost = {"ghost", "axis:1,diagonal:8", false, lq_ghost_propagator};
    return measure_propagator(subject, ghost, momenta);
}
