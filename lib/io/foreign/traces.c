#include "io/foreign/traces.h"

#include "io/link.h"

typedef double row __attribute__((vector_size(4 * sizeof(double))));

typedef struct {
    row re[3], im[3];
} matrix;

LQ_ALWAYS_INLINE void load_rows(lq_shape shape, const void *links, size_t number, matrix *m)
{
    double u[LQ_LINK_REALS];
    lq_load_link(links, shape.precision, shape.rows, number, u);
    LQ_UNROLLED
    for (int i = 0; i < 3; i++) {
        const double *entries = u + i * LQ_ROW_REALS;
        m->re[i] = (row){entries[0], entries[2], entries[4], 0};
        m->im[i] = (row){entries[1], entries[3], entries[5], 0};
    }
}

/* Row i of u m. */
LQ_ALWAYS_INLINE void multiply_row(const double *u, int i, const matrix *m, row *re, row *im)
{
    const double *e = u + i * LQ_ROW_REALS;
    *re = (e[0] * m->re[0] - e[1] * m->im[0]) + (e[2] * m->re[1] - e[3] * m->im[1]) +
          (e[4] * m->re[2] - e[5] * m->im[2]);
    *im = (e[0] * m->im[0] + e[1] * m->re[0]) + (e[2] * m->im[1] + e[3] * m->re[1]) +
          (e[4] * m->im[2] + e[5] * m->re[2]);
}

/* Adds Re tr of the site's six plaquettes and of its four links. */
LQ_ALWAYS_INLINE void add_site(lq_shape shape, const void *links, size_t site,
                               const size_t ahead[LQ_DIRECTIONS], long double sums[2])
{
    double u[LQ_DIRECTIONS][LQ_LINK_REALS], trace = 0;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        lq_load_link(links, shape.precision, shape.rows, site * LQ_DIRECTIONS + mu, u[mu]);
        trace += u[mu][0] + u[mu][8] + u[mu][16];
    }
    row sum = {0};
    for (int mu = 1; mu < LQ_DIRECTIONS; mu++) {
        for (int nu = 0; nu < mu; nu++) {
            matrix after_mu, after_nu;
            load_rows(shape, links, ahead[mu] * LQ_DIRECTIONS + nu, &after_mu);
            load_rows(shape, links, ahead[nu] * LQ_DIRECTIONS + mu, &after_nu);
            LQ_UNROLLED
            for (int i = 0; i < 3; i++) {
                row re, im, other_re, other_im;
                multiply_row(u[mu], i, &after_mu, &re, &im);
                multiply_row(u[nu], i, &after_nu, &other_re, &other_im);
                sum += re * other_re + im * other_im;
            }
        }
    }
    sums[0] += sum[0] + sum[1] + sum[2];
    sums[1] += trace;
}

LQ_ALWAYS_INLINE void add_slice(lq_shape shape, const void *links, uint32_t t, long double sums[2])
{
    const uint32_t *length = shape.extents.length;
    uint32_t x[LQ_DIRECTIONS] = {[LQ_TIME] = t};
    for (size_t site = lq_volume(shape.extents) / length[LQ_TIME] * t; x[LQ_TIME] == t; site++) {
        size_t ahead[LQ_DIRECTIONS], stride = 1;
        for (int mu = 0; mu < LQ_DIRECTIONS; stride *= length[mu++])
            ahead[mu] = x[mu] + 1 < length[mu] ? site + stride : site - x[mu] * stride;
        add_site(shape, links, site, ahead, sums);
        for (int mu = 0; ++x[mu] == length[mu] && mu < LQ_TIME; mu++)
            x[mu] = 0;
    }
}

lq_stored_traces lq_traces_as_stored(lq_shape shape, const void *links)
{
    const uint64_t volume = lq_volume(shape.extents);
    long double plaquette = 0, link_trace = 0;
#pragma omp parallel for ordered schedule(dynamic) if (volume > 1 << 14)
    for (uint32_t t = 0; t < shape.extents.length[LQ_TIME]; t++) {
        long double sums[2] = {0, 0};
        if (shape.precision == LQ_DOUBLE)
            add_slice((lq_shape){shape.extents, LQ_DOUBLE, shape.rows}, links, t, sums);
        else
            add_slice((lq_shape){shape.extents, LQ_SINGLE, shape.rows}, links, t, sums);
#pragma omp ordered
        {
            plaquette += sums[0];
            link_trace += sums[1];
        }
    }
    return (lq_stored_traces){(double)(plaquette / (3 * 6 * volume)),
                              (double)(link_trace / (3 * LQ_DIRECTIONS * volume))};
}
