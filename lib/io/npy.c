#include "io/npy.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/bytes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_SIZE = 1 << 16, ALIGNMENT = 64 };
static const char BLANKS[] = " \t\n";

lq_error lq_source_is_npy(lq_source *source, bool *is_npy)
{
    return lq_source_starts_with(source, LQ_NPY_MAGIC, LQ_NPY_MAGIC_SIZE, is_npy);
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* What follows 'key': in a Python dictionary, or "". */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key), *rest = found ? found + strlen(key) : "";
    if (*rest != '\'' && *rest != '"')
        return "";
    rest = after_blanks(rest + 1);
    return *rest == ':' ? after_blanks(rest + 1) : "";
}

static lq_error parse_type(const char *text, lq_npy *array)
{
    bool quoted = *text == '\'' || *text == '"';
    if (quoted && text[1] && strchr("<>|=", text[1]) && text[2] && isdigit((uint8_t)text[3])) {
        char *end;
        size_t size = strtoul(text + 3, &end, 10), real_size = text[2] == 'c' ? size / 2 : size;
        bool known = size <= 16 && (size & (size - 1)) == 0 && real_size >= 1 && real_size <= 8;
        array->big_endian = text[1] == '>';
        array->type = text[2];
        array->item_size = size;
        if (known && *end == *text && strchr("fciub", array->type))
            return NULL;
    }
    array->unknown_type = true;
    return lq_fail(LQ_FAILURE, "the .npy element type %.*s is not a number that lq reads",
                   (int)lq_least(strcspn(text, ","), 40), text);
}

static lq_error parse_shape(const char *text, lq_npy *array)
{
    double size = (double)array->item_size;
    if (*text != '(')
        return lq_fail(LQ_FAILURE, "the .npy header has no shape");
    for (text = after_blanks(text + 1); *text != ')';) {
        if (!isdigit((uint8_t)*text) || array->axes == LQ_NPY_MAX_AXES)
            return lq_fail(LQ_FAILURE, "the .npy shape is not a list of at most %d lengths",
                           LQ_NPY_MAX_AXES);
        char *end;
        uint64_t length = array->shape[array->axes++] = strtoull(text, &end, 10);
        size *= length ? (double)length : 1;
        text = after_blanks(end + (*end == 'L')); /* as Python 2 wrote them */
        text = after_blanks(text + (*text == ','));
    }
    return size < 0x1p62 ? NULL : lq_fail(LQ_FAILURE, "the .npy shape is absurdly large");
}

static lq_error parse_dictionary(const char *text, lq_npy *array)
{
    *array = (lq_npy){0};
    const char *order = value_of(text, "fortran_order");
    array->fortran_order = strncmp(order, "True", 4) == 0;
    if (!array->fortran_order && strncmp(order, "False", 5) != 0)
        return lq_fail(LQ_FAILURE, "the .npy header has no fortran_order");
    LQ_TRY(parse_type(value_of(text, "descr"), array));
    return parse_shape(value_of(text, "shape"), array);
}

lq_error lq_npy_read_header(lq_source *source, lq_npy *array)
{
    uint8_t start[LQ_NPY_MAGIC_SIZE + 2], length[4];
    LQ_TRY(lq_source_read(source, start, sizeof start));
    int version = start[LQ_NPY_MAGIC_SIZE], length_size = version == 1 ? 2 : 4;
    if (memcmp(start, LQ_NPY_MAGIC, LQ_NPY_MAGIC_SIZE) != 0)
        return lq_fail(LQ_FAILURE, "this is not a .npy array");
    if (version < 1 || version > 3)
        return lq_fail(LQ_FAILURE, ".npy version %d is unknown; lq reads 1 to 3", version);
    LQ_TRY(lq_source_read(source, length, (size_t)length_size));
    size_t size = lq_load(length, length_size, LQ_LITTLE_ENDIAN);
    if (size > MAX_HEADER_SIZE)
        return lq_fail(LQ_FAILURE, "the .npy header is beyond the limit of %d bytes",
                       MAX_HEADER_SIZE);
    char *text = lq_new(size + 1);
    lq_error error = lq_source_read(source, text, size);
    error = error ? error : parse_dictionary(text, array);
    free(text);
    return error;
}

uint64_t lq_npy_count(const lq_npy *array)
{
    uint64_t count = 1;
    for (int axis = 0; axis < array->axes; axis++)
        count *= array->shape[axis];
    return count;
}

lq_error lq_npy_read(lq_source *source, const lq_npy *array, void *elements, size_t count)
{
    size_t size = count * array->item_size;
    LQ_TRY(lq_source_read(source, elements, size));
    if (array->big_endian)
        lq_swap_bytes(elements, size, array->item_size / (array->type == 'c' ? 2 : 1));
    return NULL;
}

static uint8_t *header_bytes(const lq_npy *array, size_t *size)
{
    enum { PREAMBLE = LQ_NPY_MAGIC_SIZE + 4 };
    char *text = lq_format("%*s{'descr': '%c%c%zu', 'fortran_order': %s, 'shape': (", PREAMBLE, "",
                           array->big_endian ? '>' : '<', array->type, array->item_size,
                           array->fortran_order ? "True" : "False");
    for (int axis = 0; axis < array->axes; axis++)
        lq_append(&text, "%s%" PRIu64, axis ? ", " : "", array->shape[axis]);
    lq_append(&text, "%s), }", array->axes == 1 ? "," : "");
    lq_append(&text, "%*s\n", (int)(ALIGNMENT - 1 - strlen(text) % ALIGNMENT), "");
    *size = strlen(text);
    uint8_t *bytes = (uint8_t *)text;
    lq_store(mempcpy(bytes, LQ_NPY_MAGIC "\1", PREAMBLE - 2), 2, LQ_LITTLE_ENDIAN,
             *size - PREAMBLE);
    return bytes;
}

lq_error lq_npy_write_header(lq_output *output, const lq_npy *array)
{
    size_t size;
    uint8_t *bytes = header_bytes(array, &size);
    lq_error error = lq_output_write(output, bytes, size);
    free(bytes);
    return error;
}
