#include "device/device.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "device/cuda.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CARD = 1023 };

#ifndef LQ_WITH_CUDA
static lq_error cannot_start(int card)
{
    (void)card;
    return lq_fail(LQ_FAILURE, "lq was built without nvcc");
}

const lq_cuda_operations lq_cuda = {.start = cannot_start};
#endif

/* The card that a request names, or -1. */
static int requested_card(const char *request)
{
    uint64_t card = 0;
    if (strcmp(request, "gpu") == 0)
        return 0;
    if (strncmp(request, "gpu:", 4) == 0 && lq_parse_unsigned(request + 4, &card))
        return card <= MAX_CARD ? (int)card : -1;
    return -1;
}

lq_error lq_check_device_request(const char *request)
{
    if (strcmp(request, "auto") == 0 || strcmp(request, "cpu") == 0 || requested_card(request) >= 0)
        return NULL;
    return lq_fail(LQ_USAGE, "device '%s' is not one of auto, cpu, gpu, gpu:N", request);
}

lq_error lq_choose_device(const char *request, bool large, lq_device *device)
{
    LQ_TRY(lq_check_device_request(request));
    int card = requested_card(request);
    *device = LQ_GPU;
    if (card >= 0)
        return lq_error_at(lq_cuda.start(card), "no usable GPU for --device %s", request);
    if (large && strcmp(request, "auto") == 0) {
        lq_error absent = lq_cuda.start(0);
        if (!absent)
            return NULL;
        lq_detail("no usable GPU: %s", absent->message);
        lq_error_free(absent);
    }
    *device = LQ_CPU;
    lq_detail("device: cpu");
    return NULL;
}

void lq_device_warm_up(void)
{
    lq_error_free(lq_cuda.start(0));
}

const char *lq_device_name(lq_device device)
{
    return device == LQ_GPU ? "gpu" : "cpu";
}

lq_error lq_device_check_memory(lq_device device, double size, const char *purpose)
{
    if (device == LQ_CPU)
        return lq_check_memory(size, lq_memory_available(), purpose);
    uint64_t available;
    LQ_TRY(lq_cuda_find_room(size, &available));
    return lq_error_at(lq_check_memory(size, available, purpose), "GPU");
}

lq_error lq_device_allocate(lq_device device, size_t size, const char *purpose, void **memory)
{
    return (device == LQ_CPU ? lq_allocate : lq_cuda_take_memory)(size, purpose, memory);
}

void lq_device_free(lq_device device, void *memory)
{
    (device == LQ_CPU ? free : lq_cuda_return_memory)(memory);
}

lq_error lq_device_copy(lq_device device, void *to, const void *from, size_t size)
{
    if (device == LQ_GPU)
        return lq_cuda_transfer(to, from, size);
    memcpy(to, from, size);
    return NULL;
}

lq_error lq_device_zero(lq_device device, void *memory, size_t size)
{
    if (device == LQ_GPU)
        return lq_cuda.zero(memory, size);
    memset(memory, 0, size);
    return NULL;
}

lq_error lq_device_wait(lq_device device)
{
    return device == LQ_GPU ? lq_cuda.wait() : NULL;
}

lq_error lq_transit_begin(lq_transit *transit, const char *purpose)
{
    transit->data = transit->host;
    if (transit->device == LQ_CPU)
        return NULL;
    LQ_TRY(lq_device_allocate(LQ_GPU, transit->size, purpose, &transit->data));
    return transit->is_filled ? NULL
                              : lq_device_copy(LQ_GPU, transit->data, transit->host, transit->size);
}

lq_error lq_transit_end(const lq_transit *transit, lq_error error)
{
    if (transit->device == LQ_CPU)
        return error;
    if (!error && transit->is_filled)
        error = lq_device_copy(LQ_GPU, transit->host, transit->data, transit->size);
    lq_device_free(LQ_GPU, transit->data);
    return error;
}
