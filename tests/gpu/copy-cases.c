/* Copies between host and card, each against CUDA's own plain copy in the other direction. */
#include "core/memory.h"
#include "device/cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEGABYTE = 1 << 20, ROOM = 100 * MEGABYTE, UNTOUCHED = 0xa5 };

typedef struct {
    void *card, *expected, *found;
} buffers;

static lq_error compare(const buffers *b, const char *direction, size_t size)
{
    if (memcmp(b->expected, b->found, ROOM) == 0)
        return NULL;
    return lq_fail(LQ_FAILURE, "the %s of %zu bytes is wrong", direction, size);
}

static lq_error check(const buffers *b, size_t offset, size_t size)
{
    char *card = (char *)b->card + offset, *sent = (char *)b->expected + offset;
    memset(b->expected, UNTOUCHED, ROOM);
    LQ_TRY(lq_cuda.copy(b->card, b->expected, ROOM));
    for (size_t i = 0; i < size; i++)
        sent[i] = (char)(i * i / 7);
    lq_zero(sent + size / 3, size / 2);
    sent[size / 2] = 1;
    LQ_TRY(lq_device_copy(LQ_GPU, card, sent, size));
    LQ_TRY(lq_cuda.copy(b->found, b->card, ROOM));
    LQ_TRY(compare(b, "upload", size));
    memset(b->found, UNTOUCHED, ROOM);
    LQ_TRY(lq_device_copy(LQ_GPU, (char *)b->found + offset, card, size));
    return compare(b, "download", size);
}

static lq_error check_all(buffers *b)
{
    lq_device device;
    LQ_TRY(lq_choose_device("gpu", true, &device));
    LQ_TRY(lq_device_allocate(device, ROOM, "a test", &b->card));
    LQ_TRY(lq_allocate(ROOM, "a test", &b->expected));
    LQ_TRY(lq_allocate(ROOM, "a test", &b->found));
    LQ_TRY(check(b, 0, ROOM));
    LQ_TRY(check(b, 3, ROOM - 1000));
    LQ_TRY(check(b, 4096, 4 * MEGABYTE + 1));
    LQ_TRY(check(b, 4, LQ_SMALL_UPLOAD));
    LQ_TRY(check(b, 8, LQ_SMALL_DOWNLOAD));
    return check(b, 1, 1000);
}

int main(void)
{
    static buffers b;
    lq_error error = check_all(&b);
    puts(error ? error->message : "uploads and downloads are exact");
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
