/* An SU(3) matrix has eight free numbers. This replaces the others by how far their bits lie from
 * what the free ones imply, which is a few units in the last place. Any bits come back exactly. */
#ifndef LQ_IO_STREAM_PREDICT_H
#define LQ_IO_STREAM_PREDICT_H

#include <stddef.h>
#include <stdint.h>

/* The words of a link: the free ones, the residuals of two rows, and those of a third. */
enum { LQ_FREE_WORDS = 8, LQ_RESIDUAL_WORDS = 4, LQ_THIRD_ROW_WORDS = 6 };

typedef struct {
    size_t word_size, count; /* `count` links, which make whole sites */
    int rows;
    void *words;      /* as large as the links: word 0 of every link, then word 1, and so on */
    uint8_t *choices; /* a byte a site: which of two roots each link takes, twice */
} lq_prediction;

void lq_predict(const void *links, const lq_prediction *prediction);
void lq_restore(const lq_prediction *prediction, void *links);

#endif
