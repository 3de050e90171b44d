/* The header of a NumPy .npy array, versions 1 to 3. The elements follow it directly. */
#ifndef LQ_IO_NPY_H
#define LQ_IO_NPY_H

#include "core/output.h"
#include "io/source.h"

#define LQ_NPY_MAGIC "\x93NUMPY"

enum { LQ_NPY_MAGIC_SIZE = 6, LQ_NPY_MAX_AXES = 32 };

typedef struct {
    char type;        /* 'f' real, 'c' complex, 'i' signed, 'u' unsigned or 'b' boolean */
    size_t item_size; /* of an element in bytes: 16 for a complex double */
    bool big_endian, fortran_order;
    bool unknown_type; /* the reason why the header was refused */
    int axes;
    uint64_t shape[LQ_NPY_MAX_AXES];
} lq_npy;

LQ_CHECKED lq_error lq_source_is_npy(lq_source *source, bool *is_npy);

/* Consumes the header. Other types, and arrays of 2^62 bytes or more, are refused. */
LQ_CHECKED lq_error lq_npy_read_header(lq_source *source, lq_npy *array);

uint64_t lq_npy_count(const lq_npy *array);

/* Reads the next `count` elements, in this machine's byte order. */
LQ_CHECKED lq_error lq_npy_read(lq_source *source, const lq_npy *array, void *elements,
                                size_t count);

LQ_CHECKED lq_error lq_npy_write_header(lq_output *output, const lq_npy *array);

#endif
