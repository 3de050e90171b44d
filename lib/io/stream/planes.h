/* An array of words as byte planes: the first byte of every word, then the second, and so on.
 * Each plane is left out if it is zero, deflated if that pays, and else stored as it is. */
#ifndef LQ_IO_STREAM_PLANES_H
#define LQ_IO_STREAM_PLANES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The work space of one thread. All zero is a new one. */
typedef struct {
    struct libdeflate_compressor *compressor;
    struct libdeflate_decompressor *decompressor;
    uint8_t *planes;
    size_t capacity;
} lq_plane_coder;

/* The most bytes that the planes of an array take beyond the array's own. */
enum { LQ_PLANES_OVERHEAD = 32 };

void lq_plane_coder_free(lq_plane_coder *coder);

/* `word_size` is 1, 4 or 8. Returns the end of what it wrote to `stored`. */
uint8_t *lq_pack_planes(lq_plane_coder *coder, const void *words, size_t word_size, size_t count,
                        uint8_t *stored);

/* Moves `*stored` on, never past `end`. False if the bytes there are not such planes. */
bool lq_unpack_planes(lq_plane_coder *coder, const uint8_t **stored, const uint8_t *end,
                      void *words, size_t word_size, size_t count);

#endif
