#include "fermion/dirac.h"

#include "kernels/fermion/prepare.h"
#include "kernels/fermion/twist.h"

typedef struct lq_dirac_term term;
typedef lq_error preparation(const lq_lattice *, lq_sites, const lq_prepare_arguments *);

enum { TERMS = 7 };

static term *term_number(lq_dirac *dirac, int i)
{
    return i < 3 ? &dirac->links[i] : i < 5 ? &dirac->clover[i - 3] : &dirac->inverse_square[i - 5];
}

void lq_dirac_set(lq_dirac *dirac, const lq_su3_field *gauge, lq_quark quark)
{
    dirac->gauge = gauge;
    dirac->quark = quark;
    for (int i = 0; i < TERMS; i++)
        term_number(dirac, i)->current = false;
}

void lq_dirac_free(lq_dirac *dirac)
{
    for (int i = 0; dirac->gauge && i < TERMS; i++)
        lq_device_free(dirac->gauge->lattice->device, term_number(dirac, i)->on[LQ_EVEN]);
    *dirac = (lq_dirac){0};
}

size_t lq_dirac_size(const lq_lattice *lattice, lq_quark quark)
{
    size_t wide = LQ_DOZEN_SIZE(LQ_DOUBLE) + LQ_DOZEN_SIZE(LQ_SINGLE);
    size_t links = LQ_LINK_DOZENS * (wide + LQ_DOZEN_SIZE(LQ_HALF));
    return 2 * lq_parity_size(lattice, links + (quark.csw != 0 ? 2 * LQ_CLOVER_DOZENS * wide : 0));
}

static double twist_of(lq_quark quark)
{
    return 2 * quark.kappa * quark.mu;
}

/* `from` is the term that this one is made of, or NULL for the gauge field. */
static lq_error prepare(const lq_dirac *dirac, preparation *run, int dozens, lq_precision precision,
                        const term *from, double parameter, term *made)
{
    const lq_lattice *lattice = dirac->gauge->lattice;
    if (made->current)
        return NULL;
    LQ_TRY(lq_allocate_parities(lattice, dozens * LQ_DOZEN_SIZE(precision), "the Dirac operator",
                                made->on));
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++) {
        lq_prepare_arguments a = {from ? from->on[parity] : dirac->gauge->data, made->on[parity],
                                  precision, parameter};
        LQ_TRY(run(lattice, parity, &a));
    }
    made->current = true;
    return NULL;
}

static lq_error prepare_clover(lq_dirac *dirac, lq_precision precision)
{
    return prepare(dirac, lq_run_make_clover, LQ_CLOVER_DOZENS, precision, NULL,
                   dirac->quark.kappa * dirac->quark.csw, &dirac->clover[precision]);
}

static lq_error gather_arguments(lq_dirac *dirac, const lq_dirac_batch *batch, bool inverse,
                                 lq_dirac_arguments *a)
{
    term *links = &dirac->links[batch->precision];
    LQ_TRY(prepare(dirac, lq_run_gather_links, LQ_LINK_DOZENS, batch->precision, NULL, 0, links));
    double twist = twist_of(dirac->quark);
    *a = (lq_dirac_arguments){links->on[batch->parity], .kappa = dirac->quark.kappa,
                              .twist = batch->adjoint ? -twist : twist, .count = batch->count};
    for (int i = 0; i < batch->count; i++) {
        a->members[i] = batch->members[i];
        /* A branch in the kernel would keep its loads apart. The factor is 0. */
        if (!inverse && !a->members[i].added)
            a->members[i].added = a->members[i].own;
    }
    a->inverse_factor = dirac->quark.csw == 0 ? 1 / (1 + twist * twist) : 1;
    if (dirac->quark.csw == 0)
        return NULL;

    lq_precision precision = LQ_CLOVER_PRECISION(batch->precision);
    LQ_TRY(prepare_clover(dirac, precision));
    a->clover = dirac->clover[precision].on[batch->parity];
    if (!inverse)
        return NULL;
    LQ_TRY(prepare_clover(dirac, LQ_DOUBLE));
    LQ_TRY(prepare(dirac, lq_run_invert_clover, LQ_CLOVER_DOZENS, precision,
                   &dirac->clover[LQ_DOUBLE], twist, &dirac->inverse_square[precision]));
    a->inverse_square = dirac->inverse_square[precision].on[batch->parity];
    return NULL;
}

lq_error lq_dirac_eliminate(lq_dirac *dirac, const lq_dirac_batch *batch)
{
    lq_dirac_arguments a;
    LQ_TRY(gather_arguments(dirac, batch, true, &a));
    return (a.clover ? lq_run_eliminate_with_clover : lq_run_eliminate)(
        dirac->gauge->lattice, batch->precision, batch->parity, &a);
}

lq_error lq_dirac_apply_on_parity(lq_dirac *dirac, const lq_dirac_batch *batch)
{
    lq_dirac_arguments a;
    LQ_TRY(gather_arguments(dirac, batch, false, &a));
    if (batch->mixture) {
        a.mixture = *batch->mixture;
        return (a.clover ? lq_run_apply_and_mix_with_clover : lq_run_apply_and_mix)(
            dirac->gauge->lattice, batch->precision, batch->parity, &a);
    }
    lq_lattice lattice = *dirac->gauge->lattice;
    lattice.defers_sums = batch->defers_sums;
    return (a.clover ? lq_run_apply_dirac_with_clover
                     : lq_run_apply_dirac)(&lattice, batch->precision, batch->parity, &a);
}

lq_error lq_dirac_begin_schur(lq_dirac *dirac, const lq_dirac_batch *odd,
                              const void *const *even_sources)
{
    lq_dirac_batch even = *odd;
    even.parity = !odd->parity;
    for (int i = 0; i < odd->count; i++)
        even.members[i] = (lq_dirac_member){(void *)odd->members[i].in, odd->members[i].own,
                                            .added = even_sources ? even_sources[i] : NULL};
    return lq_dirac_eliminate(dirac, &even);
}

lq_error lq_dirac_apply_schur(lq_dirac *dirac, const lq_dirac_batch *odd,
                              const void *const *even_sources)
{
    LQ_TRY(lq_dirac_begin_schur(dirac, odd, even_sources));
    return lq_dirac_apply_on_parity(dirac, odd);
}

lq_error lq_dirac_hop_twice(lq_dirac *dirac, const lq_dirac_batch *batch)
{
    LQ_TRY(lq_dirac_begin_schur(dirac, batch, NULL));
    return lq_dirac_eliminate(dirac, batch);
}

lq_error lq_dirac_apply(lq_dirac *dirac, const lq_spinor_field *in, lq_spinor_field *out, int count)
{
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++) {
        lq_dirac_batch batch = {in->precision, parity, .count = count};
        for (int i = 0; i < count; i++)
            batch.members[i] = (lq_dirac_member){out[i].on[parity], in[i].on[!parity],
                                                 in[i].on[parity], .factor = 1};
        LQ_TRY(lq_dirac_apply_on_parity(dirac, &batch));
    }
    return NULL;
}

lq_error lq_twist_spinors(double a, double b, lq_spinor_field *fields, int count)
{
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++) {
        lq_twist_arguments arguments = {a, b, .count = count};
        for (int i = 0; i < count; i++)
            arguments.spinors[i] = fields[i].on[parity];
        LQ_TRY(lq_run_twist(fields->lattice, fields->precision, parity, &arguments));
    }
    return NULL;
}
