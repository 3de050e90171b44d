/* Where the computing happens: the CPU, or one CUDA card. Work sent to a card runs in order, on
 * its default stream, and a kernel's failure surfaces in the next call that waits. */
#ifndef LQ_DEVICE_DEVICE_H
#define LQ_DEVICE_DEVICE_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { LQ_CPU, LQ_GPU } lq_device;

/* Settles a --device argument and starts CUDA if it is chosen. "auto" takes a usable card if the
 * job is `large`, which must follow from its size alone. */
LQ_CHECKED lq_error lq_choose_device(const char *request, bool large, lq_device *device);

/* Starts the card that "auto" would take, if there is one, ahead of the choice. */
void lq_device_warm_up(void);

/* A usage error unless `request` is auto, cpu, gpu or gpu:N. Starts nothing. */
LQ_CHECKED lq_error lq_check_device_request(const char *request);

/* "cpu" or "gpu" */
const char *lq_device_name(lq_device device);

/* Fails, naming both sizes, unless `size` bytes are free on the device. */
LQ_CHECKED lq_error lq_device_check_memory(lq_device device, double size, const char *purpose);

/* Aligned to at least 64 bytes, and not zeroed. Freeing NULL does nothing. On a card, these are for
 * one thread only. */
LQ_CHECKED lq_error lq_device_allocate(lq_device device, size_t size, const char *purpose,
                                       void **memory);
void lq_device_free(lq_device device, void *memory);

/* Between host and device memory, or within either. Host memory is free to use on return, and
 * needs no pinning to move fast. Large runs of zeros are not sent to a card, but made there. */
LQ_CHECKED lq_error lq_device_copy(lq_device device, void *to, const void *from, size_t size);
LQ_CHECKED lq_error lq_device_zero(lq_device device, void *memory, size_t size);
LQ_CHECKED lq_error lq_device_wait(lq_device device);

/* Host memory that kernels read, or fill. Between the two calls they find it at `data`: in place,
 * or in a copy on the card. The end passes on `error`, and must follow even a failed beginning. */
typedef struct {
    lq_device device;
    void *host;
    size_t size;
    bool is_filled;
    void *data;
} lq_transit;

LQ_CHECKED lq_error lq_transit_begin(lq_transit *transit, const char *purpose);
LQ_CHECKED lq_error lq_transit_end(const lq_transit *transit, lq_error error);

#endif
