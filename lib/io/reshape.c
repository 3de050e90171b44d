#include "io/reshape.h"

#include "core/memory.h"
#include "core/threads.h"
#include "io/link.h"
#include "io/spinor.h"

enum { READ_AHEAD = 2048 };

LQ_ALWAYS_INLINE void convert_links(lq_shape from, const void *payload, size_t first, size_t count,
                                    lq_precision precision, int rows, void *result)
{
    const size_t size = lq_site_size(from) / LQ_DIRECTIONS, reals = (size_t)rows * LQ_ROW_REALS;
    for (size_t place = 0; place < count; place++) {
        double link[LQ_LINK_REALS];
        const char *ahead = (const char *)payload + (first + place) * size + READ_AHEAD;
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + LQ_CACHE_LINE);
        lq_load_link(payload, from.precision, from.rows, first + place, link);
        LQ_UNROLLED
        for (size_t i = 0; i < LQ_LINK_REALS; i++)
            if (i < 2 * LQ_ROW_REALS || rows == 3)
                lq_set_real_at(result, precision, place * reals + i, link[i]);
    }
}

void lq_reshape_links(lq_shape from, const void *payload, size_t first, size_t count, lq_shape to,
                      void *result)
{
    if (to.precision == LQ_DOUBLE)
        convert_links(from, payload, first, count, LQ_DOUBLE, to.rows, result);
    else
        convert_links(from, payload, first, count, LQ_SINGLE, to.rows, result);
}

static void convert_field(lq_shape from, const void *payload, lq_shape to, char *result)
{
    const size_t volume = lq_volume(from.extents), parts = (size_t)lq_movers_for(lq_field_size(to));
#pragma omp parallel for num_threads(parts)
    for (size_t part = 0; part < parts; part++) {
        size_t first = volume * part / parts, count = volume * (part + 1) / parts - first;
        lq_reshape_links(from, payload, first * LQ_DIRECTIONS, count * LQ_DIRECTIONS, to,
                         result + first * lq_site_size(to));
    }
}

lq_error lq_reshape(lq_record *record, lq_record *spare, lq_shape from, lq_shape to)
{
    if (lq_same_site_shape(from, to))
        return NULL;
    LQ_TRY(lq_record_resize(spare, lq_field_size(to)));
    if (!to.rows)
        LQ_TRY(lq_map_spinor((lq_spinor_view){from.extents, from.precision, record->payload}, NULL,
                             NULL, (lq_spinor_view){to.extents, to.precision, spare->payload}));
    else
        convert_field(from, record->payload, to, spare->payload);
    lq_record_swap(record, spare);
    record->header = spare->header;
    spare->header = (lq_header){0};
    lq_record_set_shape(record, to);
    if (!to.rows && to.precision > from.precision) {
        lq_header_remove(&record->header, "solution.residual");
        lq_header_remove(&record->header, "operator.residual");
    }
    if (to.rows && from.precision != to.precision && !lq_header_get(&record->header, "foreign"))
        lq_header_set(&record->header, "foreign", "lq");
    return NULL;
}
