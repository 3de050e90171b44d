#include "job/measure_quarks.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/spinor_basis.h"
#include "job/quark_keys.h"
#include "job/rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct lq_propagator_sums {
    char *name; /* kappa=...,mu=...,source=... */
    double kappa;
    uint32_t period;
    lq_correlators *at;
    uint64_t sources;       /* that have been begun */
    lq_quark_source source; /* the last of those */
    int spinors;            /* that have come of it */
};

void lq_start_quarks(lq_quarks *quarks, const lq_header *field)
{
    lq_header_copy(&quarks->field, field);
}

static lq_error name_propagator(const lq_header *spinor, lq_source_kind kind, double *kappa,
                                char **name)
{
    double mu, csw = 0;
    LQ_TRY(lq_header_get_real(spinor, "solution.kappa", kappa));
    LQ_TRY(lq_header_get_real(spinor, "solution.mu", &mu));
    if (lq_header_get(spinor, "solution.csw"))
        LQ_TRY(lq_header_get_real(spinor, "solution.csw", &csw));
    *name = lq_format("kappa=%s,mu=%s%s%s,source=%s", lq_real_text(*kappa).text,
                      lq_real_text(mu + 0.0).text, csw != 0 ? ",csw=" : "",
                      csw != 0 ? lq_real_text(csw).text : "", lq_source_names[kind]);
    return NULL;
}

/* Finds the sums that a solution goes into, or starts them. */
static lq_error find_sums(lq_quarks *quarks, const lq_header *spinor, lq_source_kind kind,
                          uint32_t period, size_t *place)
{
    lq_propagator_sums new = {.period = period};
    LQ_TRY(name_propagator(spinor, kind, &new.kappa, &new.name));
    for (*place = 0; *place < quarks->count; ++*place)
        if (strcmp(quarks->sums[*place].name, new.name) == 0) {
            free(new.name);
            return NULL;
        }
    new.at = lq_new(period * sizeof *new.at);
    quarks->sums = lq_resize(quarks->sums, (quarks->count + 1) * sizeof new);
    quarks->sums[quarks->count++] = new;
    return NULL;
}

static lq_error lacks(const lq_propagator_sums *sums, uint64_t number, int spinor)
{
    if (sums->source.kind == LQ_WALL)
        return lq_fail(LQ_FAILURE, "source %" PRIu64 " lacks the solution for spin %d (%s)", number,
                       spinor, sums->name);
    return lq_fail(LQ_FAILURE, "source %" PRIu64 " lacks the solution for colour %d, spin %d (%s)",
                   number, spinor / LQ_SPINS, spinor % LQ_SPINS, sums->name);
}

static lq_error check_complete(const lq_propagator_sums *sums)
{
    return sums->spinors == lq_spinors_of(sums->source.kind)
               ? NULL
               : lacks(sums, sums->source.number, sums->spinors);
}

/* The solutions for one operator come in the order in which lq-source wrote their sources. */
static lq_error advance(lq_propagator_sums *sums, lq_quark_source next)
{
    int spinor = next.colour * LQ_SPINS + next.spin;
    if (sums->sources == 0 || next.number > sums->source.number) {
        LQ_TRY(sums->sources ? check_complete(sums) : NULL);
        sums->source = next;
        sums->sources++;
        sums->spinors = 0;
    }
    if (next.number < sums->source.number || spinor < sums->spinors)
        return lq_fail(LQ_FAILURE,
                       "a solution for source %" PRIu64 " comes twice or out of order (%s)",
                       next.number, sums->name);
    if (spinor > sums->spinors)
        return lacks(sums, next.number, sums->spinors);
    if (memcmp(next.position, sums->source.position, sizeof next.position) != 0)
        return lq_fail(LQ_FAILURE, "the spinors of source %" PRIu64 " differ in their position",
                       next.number);
    sums->spinors++;
    return NULL;
}

static lq_error contract(lq_quarks *quarks, lq_propagator_sums *sums)
{
    lq_spinor_view columns[LQ_SPINS];
    for (int spin = 0; spin < LQ_SPINS; spin++)
        LQ_TRY(lq_record_spinor(&quarks->held[spin], &columns[spin]));
    unsigned axial = 1U << LQ_AXIAL_PSEUDOSCALAR;
    unsigned wanted =
        1U << LQ_MESON_G5 | (quarks->mesons ? axial - 1 : 0) | (quarks->pcac ? axial : 0);
    return lq_add_mesons(columns, sums->source.position[LQ_TIME], wanted, sums->at);
}

lq_error lq_take_solution(lq_quarks *quarks, lq_record *spinor)
{
    const lq_header *header = &spinor->header;
    lq_shape shape;
    lq_quark_source source;
    size_t place;
    LQ_TRY(lq_check_same_field(header, &quarks->field));
    if (!lq_header_get(header, "solution.kappa"))
        return lq_fail(LQ_FAILURE, "the spinor is not a solution on this gauge field; it must come "
                                   "from lq-twist --kappa K --mu M --inverse");
    LQ_TRY(lq_check_same_links(header, &quarks->field));
    LQ_TRY(lq_check_own_basis(header));
    LQ_TRY(lq_record_shape(spinor, &shape));
    LQ_TRY(lq_get_source_keys(header, shape.extents, &source));
    LQ_TRY(find_sums(quarks, header, source.kind, shape.extents.length[LQ_TIME], &place));
    if (place != quarks->open && quarks->sums[quarks->open].spinors % LQ_SPINS)
        return check_complete(&quarks->sums[quarks->open]);
    LQ_TRY(advance(&quarks->sums[place], source));
    quarks->open = place;

    lq_record_swap(&quarks->held[source.spin], spinor);
    return source.spin == LQ_SPINS - 1 ? contract(quarks, &quarks->sums[place]) : NULL;
}

static double mean_of(const lq_propagator_sums *sums, lq_channel channel, uint32_t t)
{
    return 4 * sums->kappa * sums->kappa * sums->at[t % sums->period][channel] /
           (double)sums->sources;
}

/* Half the symmetric difference: over the pion, it is the PCAC mass. */
static double half_slope_of(const lq_propagator_sums *sums, lq_channel channel, uint32_t t)
{
    return (mean_of(sums, channel, t + 1) - mean_of(sums, channel, t + sums->period - 1)) / 4;
}

typedef struct {
    const char *name, *gamma;
    lq_channel channel;
    double (*value)(const lq_propagator_sums *sums, lq_channel channel, uint32_t t);
} curve;

static lq_error put_curve(const lq_subject *subject, const lq_propagator_sums *sums, curve c)
{
    char *parameters =
        c.gamma ? lq_format("gamma=%s,%s", c.gamma, sums->name) : lq_format("%s", sums->name);
    lq_error error = NULL;
    for (uint32_t t = 0; !error && t < sums->period; t++)
        error = lq_put_row(
            subject, (lq_row){c.name, parameters, LQ_FEELS_CENTRE, t, c.value(sums, c.channel, t)});
    free(parameters);
    return error;
}

static lq_error put_curves(const lq_quarks *quarks, const lq_propagator_sums *sums, lq_table *table)
{
    const lq_subject subject = {.header = &quarks->field, .table = table};
    if (quarks->pion || quarks->pcac)
        LQ_TRY(put_curve(&subject, sums, (curve){"pion", NULL, LQ_MESON_G5, mean_of}));
    for (lq_channel c = 0; quarks->mesons && c < LQ_AXIAL_PSEUDOSCALAR; c++)
        LQ_TRY(put_curve(&subject, sums, (curve){"meson", lq_meson_names[c], c, mean_of}));
    if (!quarks->pcac)
        return NULL;
    LQ_TRY(put_curve(&subject, sums,
                     (curve){"axial_pseudoscalar", NULL, LQ_AXIAL_PSEUDOSCALAR, mean_of}));
    return put_curve(&subject, sums,
                     (curve){"pcac_numerator", NULL, LQ_AXIAL_PSEUDOSCALAR, half_slope_of});
}

static lq_error put_field(const lq_quarks *quarks, lq_table *table)
{
    if (quarks->count == 0)
        return lq_fail(LQ_FAILURE, "no solutions follow it; pass it through lq-source and "
                                   "lq-twist --inverse");
    for (size_t i = 0; i < quarks->count; i++)
        LQ_TRY(check_complete(&quarks->sums[i]));
    for (size_t i = 0; i < quarks->count; i++)
        LQ_TRY(put_curves(quarks, &quarks->sums[i], table));
    return NULL;
}

static void forget_field(lq_quarks *quarks)
{
    for (size_t i = 0; i < quarks->count; i++) {
        free(quarks->sums[i].name);
        free(quarks->sums[i].at);
    }
    quarks->count = quarks->open = 0;
    lq_header_clear(&quarks->field);
}

lq_error lq_finish_quarks(lq_quarks *quarks, lq_table *table)
{
    if (quarks->field.entry_count == 0)
        return NULL;
    const char *config = lq_header_get(&quarks->field, "config");
    LQ_TRY(lq_error_at(put_field(quarks, table), "the gauge field of config %s",
                       config ? config : "NA"));
    forget_field(quarks);
    return lq_output_flush(table->output);
}

void lq_quarks_free(lq_quarks *quarks)
{
    forget_field(quarks);
    free(quarks->sums);
    for (int spin = 0; spin < LQ_SPINS; spin++)
        lq_record_free(&quarks->held[spin]);
}
