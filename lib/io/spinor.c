#include "io/spinor.h"

#include "io/bytes.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { REALS = LQ_SPINOR_REALS, RUN = 64 };

lq_error lq_record_spinor(const lq_record *record, lq_spinor_view *spinor)
{
    if (!lq_record_is(record, "spinor"))
        return lq_fail(LQ_FAILURE, "this is not a spinor");
    lq_shape shape;
    LQ_TRY(lq_record_whole_shape(record, &shape));
    *spinor = (lq_spinor_view){shape.extents, shape.precision, record->payload};
    return NULL;
}

lq_error lq_record_make_spinor(lq_record *record, lq_extents extents, lq_precision precision)
{
    return lq_record_make_field(record, (lq_shape){extents, precision, 0});
}

void lq_forget_origin(lq_header *spinor)
{
    static const char *const keys[] = {"source.position", "source.time", "source.spin",
                                       "source.colour", NULL};
    for (const char *const *key = keys; *key; key++)
        lq_header_remove(spinor, *key);
    lq_header_remove_prefixed(spinor, "solution.");
}

static void read_half(const lq_half_site *site, double *reals)
{
    const double norm = site->norm;
#pragma omp simd
    for (int i = 0; i < REALS; i++)
        reals[i] = norm * site->steps[i] / LQ_HALF_STEPS;
}

void lq_read_spinor_sites(lq_precision precision, const void *payload, size_t first, size_t count,
                          double *reals)
{
    if (precision == LQ_DOUBLE) {
        memcpy(reals, (const double *)payload + first * REALS, count * REALS * sizeof(double));
    } else if (precision == LQ_SINGLE) {
        const float *narrow = (const float *)payload + first * REALS;
#pragma omp simd
        for (size_t i = 0; i < count * REALS; i++)
            reals[i] = narrow[i];
    } else {
        for (size_t x = 0; x < count; x++)
            read_half((const lq_half_site *)payload + first + x, reals + x * REALS);
    }
}

/* Magnitudes are in the order of their bits, in which a NaN is the largest. */
static double largest_of(const double *reals)
{
    int64_t bits[REALS], most = 0;
    memcpy(bits, reals, sizeof bits);
#pragma omp simd reduction(max : most)
    for (int i = 0; i < REALS; i++)
        most = (bits[i] & INT64_MAX) > most ? bits[i] & INT64_MAX : most;
    double largest;
    memcpy(&largest, &most, sizeof largest);
    return largest;
}

static void write_half(const double *reals, double largest, lq_half_site *site)
{
    float norm = (float)largest;
    site->norm = norm = norm < largest ? nextafterf(norm, INFINITY) : norm;
    const double scale = norm > 0 ? LQ_HALF_STEPS / (double)norm : 0;
#pragma omp simd
    for (int i = 0; i < REALS; i++)
        site->steps[i] = (int16_t)(int32_t)(reals[i] * scale + copysign(0.5, reals[i]));
}

static void write_single(const double *reals, float *site)
{
#pragma omp simd
    for (int i = 0; i < REALS; i++)
        site[i] = (float)reals[i];
}

static lq_error out_of_range(lq_precision precision, double largest)
{
    if (!isfinite(largest))
        return lq_fail(LQ_FAILURE, "the spinor is not finite (NaN or infinity)");
    return lq_fail(LQ_FAILURE, "the spinor is too %s for %s precision: a site has the size %.2g",
                   largest > 1 ? "large" : "small", lq_spinor_precision_names[precision], largest);
}

lq_error lq_write_spinor_sites(lq_precision precision, void *payload, size_t first, size_t count,
                               const double *reals)
{
    if (precision == LQ_DOUBLE) {
        memcpy((double *)payload + first * REALS, reals, count * REALS * sizeof(double));
        return NULL;
    }
    for (size_t x = first; x < first + count; x++, reals += REALS) {
        double largest = largest_of(reals);
        if (largest != 0 && !(largest >= FLT_TRUE_MIN && largest <= FLT_MAX))
            return out_of_range(precision, largest);
        if (precision == LQ_SINGLE)
            write_single(reals, (float *)payload + x * REALS);
        else
            write_half(reals, largest, (lq_half_site *)payload + x);
    }
    return NULL;
}

double lq_least_site(lq_spinor_view spinor)
{
    const size_t volume = lq_volume(spinor.extents);
    double least = INFINITY;
#pragma omp parallel for reduction(min : least)
    for (size_t x = 0; x < volume; x++) {
        double reals[REALS];
        lq_read_spinor_sites(spinor.precision, spinor.data, x, 1, reals);
        double size = largest_of(reals);
        least = size > 0 && size < least ? size : least;
    }
    return least;
}

lq_error lq_map_spinor(lq_spinor_view from, lq_spinor_map *map, const void *state,
                       lq_spinor_view to)
{
    const size_t volume = lq_volume(from.extents);
    lq_error error = NULL;
#pragma omp parallel
    {
        double reals[RUN * REALS] = {0};
        lq_error own = NULL;
#pragma omp for schedule(static)
        for (size_t first = 0; first < volume; first += RUN) {
            size_t count = lq_least(RUN, volume - first);
            lq_read_spinor_sites(from.precision, from.data, first, count, reals);
            for (size_t x = 0; map && x < count; x++)
                map(state, first + x, reals + x * REALS);
            own = own ? own : lq_write_spinor_sites(to.precision, to.data, first, count, reals);
        }
#pragma omp critical
        error = lq_first_error(error, own);
    }
    return error;
}
