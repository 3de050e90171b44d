#include "io/inspect.h"

#include "core/threads.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Far above the rounding that old single-precision chains have gathered. */
static const double TOLERANCE = 1e-3;

/* The same complex entry of two links. */
typedef double duo __attribute__((vector_size(4 * sizeof(double))));
enum { LINK_ENTRIES = LQ_LINK_REALS / 2 };

LQ_ALWAYS_INLINE duo entry_at(const void *reals, lq_precision precision, size_t one, size_t other)
{
    return (duo){lq_real_at(reals, precision, 2 * one), lq_real_at(reals, precision, 2 * one + 1),
                 lq_real_at(reals, precision, 2 * other),
                 lq_real_at(reals, precision, 2 * other + 1)};
}

LQ_ALWAYS_INLINE duo swapped(duo z)
{
    return (duo){z[1], z[0], z[3], z[2]};
}

/* Its real part is the sum of both parts of `re`, and its imaginary part that of those of `im`. */
LQ_ALWAYS_INLINE duo collected(duo re, duo im)
{
    return (duo){re[0], im[0], re[2], im[2]} + (duo){re[1], im[1], re[3], im[3]};
}

/* The squared distances of two links from SU(3), or from its negative if `sign` is -1. Each is the
 * sum of two elements. */
LQ_ALWAYS_INLINE duo defects(const void *links, lq_precision precision, int rows, size_t one,
                             size_t other, double sign)
{
    const duo conjugate = {1, -1, 1, -1};
    duo u[LINK_ENTRIES], *a = u, *b = u + 3;
    LQ_UNROLLED
    for (int i = 0; i < 3 * rows; i++)
        u[i] = entry_at(links, precision, 3 * rows * one + i, 3 * rows * other + i);
    duo norms = collected(a[0] * a[0] + a[1] * a[1] + a[2] * a[2],
                          b[0] * b[0] + b[1] * b[1] + b[2] * b[2]) -
                1;
    duo overlap =
        collected(a[0] * b[0] + a[1] * b[1] + a[2] * b[2],
                  (a[0] * swapped(b[0]) + a[1] * swapped(b[1]) + a[2] * swapped(b[2])) * conjugate);
    duo sum = norms * norms + overlap * overlap;
    LQ_UNROLLED
    for (int k = 0; k < 3 * (rows - 2); k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        duo third = collected((a[i] * b[j] - a[j] * b[i]) * conjugate,
                              a[j] * swapped(b[i]) - a[i] * swapped(b[j]));
        duo gap = u[6 + k] - sign * third;
        sum += gap * gap;
    }
    return sum;
}

static double defect(const double u[LQ_LINK_REALS], int rows, double sign)
{
    duo both =
        rows == 2 ? defects(u, LQ_DOUBLE, 2, 0, 0, sign) : defects(u, LQ_DOUBLE, 3, 0, 0, sign);
    return both[0] + both[1];
}

static bool is_small(double squared)
{
    return squared <= TOLERANCE * TOLERANCE;
}

static uint64_t slice_volume(lq_shape shape)
{
    return lq_volume(shape.extents) / shape.extents.length[LQ_TIME];
}

static uint64_t last_slice(lq_shape shape)
{
    return lq_volume(shape.extents) - slice_volume(shape);
}

/* True if it is the first. */
static bool add_fault(lq_findings *findings, uint64_t number)
{
    if (findings->faulty == 0)
        findings->first_faulty = number;
    return findings->faulty++ == 0;
}

static void classify(lq_shape shape, const void *part, size_t place, uint64_t number,
                     lq_findings *findings)
{
    double u[LQ_LINK_REALS];
    lq_load_link(part, shape.precision, shape.rows, place, u);
    if (is_small(defect(u, shape.rows, 1)))
        return;
    bool zero = true;
    for (int i = 0; i < LQ_LINK_REALS; i++)
        zero &= u[i] == 0;
    bool on_boundary =
        number % LQ_DIRECTIONS == LQ_TIME && number / LQ_DIRECTIONS >= last_slice(shape);
    if (on_boundary && zero)
        findings->zero++;
    else if (on_boundary && is_small(defect(u, 3, -1)))
        findings->negated++;
    else if (add_fault(findings, number))
        memcpy(findings->link, u, sizeof u);
}

LQ_ALWAYS_INLINE lq_findings inspect_links(lq_shape shape, lq_precision precision, int rows,
                                           const void *part, size_t first, size_t count)
{
    lq_findings findings = {0};
    for (size_t at = 0; at < count * LQ_DIRECTIONS; at += LQ_DIRECTIONS) {
        duo site = defects(part, precision, rows, at, at + 1, 1) +
                   defects(part, precision, rows, at + 2, at + 3, 1);
        if (is_small((site[0] + site[2]) + (site[1] + site[3])))
            continue;
        for (size_t place = at; place < at + LQ_DIRECTIONS; place++)
            classify(shape, part, place, first * LQ_DIRECTIONS + place, &findings);
    }
    return findings;
}

LQ_ALWAYS_INLINE lq_findings inspect_spinors(lq_precision precision, const void *part, size_t first,
                                             size_t count)
{
    lq_findings findings = {0};
    for (size_t site = 0; site < count; site++) {
        int faults = 0;
#pragma omp simd reduction(+ : faults)
        for (size_t i = site * LQ_SPINOR_REALS; i < (site + 1) * LQ_SPINOR_REALS; i++)
            faults += !isfinite(lq_real_at(part, precision, i));
        if (faults)
            add_fault(&findings, first + site);
    }
    return findings;
}

static lq_findings inspect_norms(const lq_half_site *sites, size_t first, size_t count)
{
    lq_findings findings = {0};
    for (size_t site = 0; site < count; site++)
        if (!(isfinite(sites[site].norm) && sites[site].norm >= 0))
            add_fault(&findings, first + site);
    return findings;
}

LQ_ALWAYS_INLINE lq_findings inspect_sites(lq_shape shape, lq_precision precision, const void *part,
                                           size_t first, size_t count)
{
    if (shape.rows == 0)
        return inspect_spinors(precision, part, first, count);
    return shape.rows == 2 ? inspect_links(shape, precision, 2, part, first, count)
                           : inspect_links(shape, precision, 3, part, first, count);
}

lq_findings lq_inspect(lq_shape shape, const void *part, size_t offset, size_t size)
{
    size_t first = offset / lq_site_size(shape), count = size / lq_site_size(shape);
    if (shape.precision == LQ_HALF)
        return inspect_norms(part, first, count);
    return shape.precision == LQ_DOUBLE ? inspect_sites(shape, LQ_DOUBLE, part, first, count)
                                        : inspect_sites(shape, LQ_SINGLE, part, first, count);
}

void lq_add_findings(lq_findings *total, const lq_findings *part)
{
    if (part->faulty && (!total->faulty || part->first_faulty < total->first_faulty)) {
        total->first_faulty = part->first_faulty;
        memcpy(total->link, part->link, sizeof total->link);
    }
    total->faulty += part->faulty;
    total->negated += part->negated;
    total->zero += part->zero;
}

lq_findings lq_inspect_all(lq_shape shape, const void *payload)
{
    const size_t size = lq_field_size(shape), slice = slice_volume(shape) * lq_site_size(shape);
    lq_findings total = {0};
#pragma omp parallel for num_threads(lq_movers_for(size))
    for (size_t offset = 0; offset < size; offset += slice) {
        lq_findings part = lq_inspect(shape, (const char *)payload + offset, offset, slice);
#pragma omp critical
        lq_add_findings(&total, &part);
    }
    return total;
}

static lq_error describe_link(lq_shape shape, const double *u, uint64_t number)
{
    char direction = "xyzt"[number % LQ_DIRECTIONS];
    for (int i = 0; i < shape.rows * LQ_ROW_REALS; i++)
        if (!isfinite(u[i]))
            return lq_fail(LQ_FAILURE, "the %c link is not finite (NaN or infinity)", direction);
    if (is_small(defect(u, 3, -1)))
        return lq_fail(
            LQ_FAILURE,
            "the %c link is far from SU(3): its determinant is -1, as with fermion phases",
            direction);
    return lq_fail(LQ_FAILURE, "the %c link is far from SU(3): off by %.2g, and the limit is %g",
                   direction, fmin(sqrt(defect(u, shape.rows, 1)), INFINITY), TOLERANCE);
}

lq_error lq_refuse_faults(const lq_findings *findings, lq_shape shape)
{
    if (!findings->faulty)
        return NULL;
    lq_error error = shape.rows ? describe_link(shape, findings->link, findings->first_faulty)
                     : shape.precision == LQ_HALF
                         ? lq_fail(LQ_FAILURE, "the spinor's norm is negative or not finite")
                         : lq_fail(LQ_FAILURE, "the spinor is not finite (NaN or infinity)");
    uint64_t rest = findings->first_faulty / (shape.rows ? LQ_DIRECTIONS : 1);
    unsigned x[LQ_DIRECTIONS];
    for (int mu = 0; mu < LQ_DIRECTIONS; rest /= shape.extents.length[mu++])
        x[mu] = (unsigned)(rest % shape.extents.length[mu]);
    return lq_error_at(error, "site %u,%u,%u,%u", x[0], x[1], x[2], x[3]);
}

lq_error lq_judge(const lq_findings *findings, lq_shape shape, lq_boundary *boundary)
{
    uint64_t all = slice_volume(shape), odd = findings->negated + findings->zero;
    *boundary = findings->negated == all ? LQ_ANTIPERIODIC
                : findings->zero == all  ? LQ_OPEN
                                         : LQ_PERIODIC;
    LQ_TRY(lq_refuse_faults(findings, shape));
    if (odd && *boundary == LQ_PERIODIC)
        return lq_fail(LQ_FAILURE, "%" PRIu64 " t links of the last time slice are far from SU(3)",
                       odd);
    return NULL;
}

void lq_flip_boundary(lq_shape shape, void *payload)
{
    size_t reals = (size_t)shape.rows * LQ_ROW_REALS;
    for (size_t site = last_slice(shape); site < lq_volume(shape.extents); site++) {
        size_t first = (site * LQ_DIRECTIONS + LQ_TIME) * reals;
        for (size_t i = first; i < first + reals; i++)
            lq_set_real_at(payload, shape.precision, i, -lq_real_at(payload, shape.precision, i));
    }
}

bool lq_starts_with_link(const uint8_t *bytes, size_t size, lq_precision precision,
                         lq_byte_order order)
{
    union {
        double doubles[2 * LQ_ROW_REALS];
        float floats[2 * LQ_ROW_REALS];
    } stored;
    size_t needed = lq_real_size(precision) * 2 * LQ_ROW_REALS;
    if (size < needed)
        return false;
    memcpy(&stored, bytes, needed);
    if (order == LQ_BIG_ENDIAN)
        lq_swap_bytes(&stored, needed, lq_real_size(precision));
    double u[LQ_LINK_REALS];
    lq_load_link(&stored, precision, 2, 0, u);
    return is_small(defect(u, 2, 1));
}
