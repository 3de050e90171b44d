#include "io/foreign/formats.h"

#include "io/npy.h"

#include <string.h>

enum { SPINOR_AXES = 6, GAUGE_AXES = 7 };

bool lq_is_numpy(const uint8_t *bytes, size_t size)
{
    return size >= LQ_NPY_MAGIC_SIZE && memcmp(bytes, LQ_NPY_MAGIC, LQ_NPY_MAGIC_SIZE) == 0;
}

static bool is_field(const lq_npy *array)
{
    const uint64_t *inner = array->shape + LQ_DIRECTIONS;
    return array->type == 'c' && array->item_size >= 2 * sizeof(float) && inner[0] == 4 &&
           inner[1] == 3 &&
           (array->axes == SPINOR_AXES || (array->axes == GAUGE_AXES && inner[2] == 3));
}

/* NumPy saves a transposed array with its first index fastest. */
static lq_error read_transposed(lq_import *import, const lq_npy *array, lq_record *record)
{
    enum { BLOCK = 1024 };
    uint64_t index[GAUGE_AXES] = {0}, count = lq_npy_count(array);
    for (uint64_t done = 0; done < count; done += BLOCK) {
        double block[2 * BLOCK];
        size_t length = lq_least(BLOCK, count - done), size = array->item_size;
        LQ_TRY(lq_npy_read(import->source, array, block, length));
        for (size_t i = 0; i < length; i++) {
            size_t place = 0;
            for (int axis = 0; axis < array->axes; axis++)
                place = place * array->shape[axis] + index[axis];
            memcpy((char *)record->payload + place * size, (char *)block + i * size, size);
            for (int axis = 0; axis < array->axes && ++index[axis] == array->shape[axis]; axis++)
                index[axis] = 0;
        }
    }
    import->findings = lq_inspect_all(import->shape, record->payload);
    return NULL;
}

lq_error lq_import_numpy(lq_import *import, lq_record *record)
{
    lq_npy array = {0};
    lq_error error = lq_npy_read_header(import->source, &array);
    import->not_a_field = error ? array.unknown_type : !is_field(&array);
    LQ_TRY(error);
    if (import->not_a_field)
        return lq_fail(LQ_FAILURE, "the .npy array is not a field: it must be complex, with the "
                                   "shape [t, z, y, x, 4, 3, 3] or [t, z, y, x, 4, 3]");
    int64_t length[LQ_DIRECTIONS];
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        length[mu] = (int64_t)array.shape[LQ_TIME - mu];
    lq_shape shape = {.precision = array.item_size == 2 * sizeof(double) ? LQ_DOUBLE : LQ_SINGLE,
                      .rows = array.axes == GAUGE_AXES ? 3 : 0};
    LQ_TRY(lq_make_extents(length, &shape.extents));
    LQ_TRY(lq_import_begin(import, "npy", shape,
                           array.big_endian ? LQ_BIG_ENDIAN : LQ_LITTLE_ENDIAN, record));
    if (array.fortran_order && import->headers_only)
        LQ_TRY(lq_source_skip(import->source, lq_field_size(shape)));
    else if (array.fortran_order)
        LQ_TRY(read_transposed(import, &array, record));
    else
        LQ_TRY(lq_import_sites(import, record, &(lq_checksum){.kind = LQ_NO_CHECKSUM}));
    return lq_import_end(import);
}

lq_error lq_export_numpy(const lq_export *field, lq_output *output)
{
    const uint32_t *length = field->shape.extents.length;
    lq_npy array = {.type = 'c',
                    .item_size = 2 * lq_real_size(field->shape.precision),
                    .big_endian = field->order == LQ_BIG_ENDIAN,
                    .axes = field->shape.rows ? GAUGE_AXES : SPINOR_AXES,
                    .shape = {length[3], length[2], length[1], length[0], 4, 3, 3}};
    LQ_TRY(lq_npy_write_header(output, &array));
    return lq_export_sites(field, output, NULL);
}
