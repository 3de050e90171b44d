/* What the tests of gauge fields share. Every seed is 1 unless a test needs two. */
#ifndef LQ_TESTS_UNIT_GAUGE_H
#define LQ_TESTS_UNIT_GAUGE_H

#include "field/gauge_field.h"
#include "gauge/update.h"
#include "tests/reference/gauge.h"
#include "tests/unit/expect.h"

#include <stdlib.h>

enum { SEED = 1 };

/* From a hot start. */
static inline lq_gauge_field thermalised(const char *size, lq_precision precision, double beta,
                                         int updates)
{
    lq_extents extents;
    lq_gauge_field field = {0};
    expect_success(lq_parse_extents(size, LQ_USAGE, &extents));
    expect_success(lq_gauge_field_prepare(&field, LQ_CPU, extents, precision));
    expect_success(lq_su3_field_set_random(&field.links, SEED));
    for (int update = 1; update <= updates; update++)
        expect_success(
            lq_update_links(&(lq_heatbath){.beta = beta}, &field.links, 4, SEED, update));
    return field;
}

static inline ref_field plain_copy(const lq_su3_field *field)
{
    lq_links links = {field->lattice->extents, LQ_DOUBLE, .rows = 2};
    links.data = malloc(lq_links_size(&links));
    expect_success(lq_su3_field_store(field, &links));
    const uint32_t *l = links.extents.length;
    ref_field u =
        ref_field_from_rows((int[]){(int)l[0], (int)l[1], (int)l[2], (int)l[3]}, links.data);
    free(links.data);
    return u;
}

/* The largest distance between two fields' links. */
static inline double distance(const ref_field *a, const ref_field *b)
{
    double largest = 0;
    for (size_t i = 0; i < 4 * a->volume; i++) {
        ref_matrix d = ref_sum(a->links[i / 4][i % 4], -1, b->links[i / 4][i % 4]);
        double here = sqrt(cabs(ref_trace(ref_product(d, ref_adjoint(d)))));
        largest = here <= largest ? largest : isnan(largest) ? NAN : here;
    }
    return largest;
}

static inline double distance_between(const lq_su3_field *a, const lq_su3_field *b)
{
    ref_field first = plain_copy(a), second = plain_copy(b);
    double largest = distance(&first, &second);
    free(first.links);
    free(second.links);
    return largest;
}

static inline lq_su3_field twin_of(const lq_su3_field *field)
{
    lq_su3_field twin;
    expect_success(lq_su3_field_create(field->lattice, field->precision, field->slots, &twin));
    expect_success(lq_su3_field_copy(&twin, field));
    return twin;
}

#endif
