/* Finds where to go on behind damage. */
#ifndef LQ_IO_SEARCH_H
#define LQ_IO_SEARCH_H

#include "io/source.h"

/* Passes over bytes until `is_start` holds of the next `size`, or to the end. It is asked of each
 * place in turn, so this is inlined. */
static inline lq_error lq_search_source(lq_source *source, size_t size,
                                        bool (*is_start)(void *state, const uint8_t *bytes),
                                        void *state)
{
    enum { WINDOW = 64 << 10 };
    for (size_t window = size;; window = WINDOW) {
        const uint8_t *bytes;
        size_t available, at = 0;
        LQ_TRY(lq_source_peek(source, window, &bytes, &available));
        if (available < size)
            return lq_source_pass_over(source, available);
        while (at + size <= available && !is_start(state, bytes + at))
            at++;
        LQ_TRY(lq_source_pass_over(source, at));
        if (at + size <= available)
            return NULL;
    }
}

#endif
