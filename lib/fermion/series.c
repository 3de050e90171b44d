#include "fermion/series.h"

#include <math.h>

/* More than two terms cost more hops than they save. A heavy quark needs too few iterations to
 * gain. Far above the critical kappa, which a clover term lowers, or where that term is nearly
 * singular, K has eigenvalues near the roots of the series. */
int lq_series_terms(lq_quark quark)
{
    double kappa = quark.kappa * (1 + 0.12 * fabs(quark.csw));
    bool is_light = kappa > 0.125 && fabs(2 * quark.kappa * quark.mu) <= 0.1;
    return is_light && kappa <= 0.17 && fabs(quark.csw) <= 2.5 ? 2 : 1;
}

lq_error lq_series_end_product(lq_dirac *dirac, int terms, const lq_dirac_batch *odd,
                               void *const *spare)
{
    lq_dirac_batch even = {odd->precision, LQ_EVEN, odd->adjoint, .count = odd->count};
    for (int i = 0; i < odd->count; i++)
        even.members[i] =
            (lq_dirac_member){(void *)odd->members[i].in, spare[i], .own = odd->members[i].in};
    for (int term = 1; term < terms; term++)
        LQ_TRY(lq_dirac_hop_twice(dirac, &even));
    return lq_dirac_apply_on_parity(dirac, odd);
}

lq_error lq_series_next_term(lq_dirac *dirac, lq_precision precision, lq_system *const *systems,
                             int count, void *const *spinors)
{
    lq_dirac_batch odd = {precision, LQ_ODD, .count = count};
    for (int i = 0; i < count; i++)
        odd.members[i] =
            (lq_dirac_member){spinors[i], systems[i]->solution->on[LQ_EVEN], .own = spinors[i]};
    return lq_dirac_hop_twice(dirac, &odd);
}
