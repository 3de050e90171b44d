/* The CUDA side of device.h, for the device layer, the lattice and launchers. */
#ifndef LQ_DEVICE_CUDA_H
#define LQ_DEVICE_CUDA_H

#ifdef __cplusplus
extern "C" {
#endif

#include "device/device.h"

typedef struct {
    lq_error (*start)(int card);
    lq_error (*free_memory)(uint64_t *size);
    lq_error (*allocate)(size_t size, void **memory);
    void (*free)(void *memory);
    lq_error (*copy)(void *to, const void *from, size_t size);
    lq_error (*zero)(void *memory, size_t size);
    lq_error (*wait)(void);
    lq_error (*allocate_pinned)(size_t size, void **memory);
    void (*free_pinned)(void *memory);
    lq_error (*mark)(void);
    lq_error (*wait_for_mark)(void);
    lq_error (*join)(void); /* makes the started card that of the calling thread */
    bool (*holds)(const void *memory);
} lq_cuda_operations;

extern const lq_cuda_operations lq_cuda;

/* The lq_error for a cudaError_t, NULL for success. After a launch, pass cudaGetLastError(). */
LQ_CHECKED lq_error lq_cuda_error(int code);

/* The card's free memory, after giving back what was kept for reuse if `size` does not fit. */
LQ_CHECKED lq_error lq_cuda_find_room(double size, uint64_t *available);

/* As lq_device_allocate and lq_device_free. */
LQ_CHECKED lq_error lq_cuda_take_memory(size_t size, const char *purpose, void **memory);
void lq_cuda_return_memory(void *memory);

/* As lq_cuda.copy, by whichever way is fastest for the size. */
LQ_CHECKED lq_error lq_cuda_transfer(void *to, const void *from, size_t size);

/* For whole 32-bit words, aligned on the card, and up to so many bytes. */
enum { LQ_SMALL_UPLOAD = 4000, LQ_SMALL_DOWNLOAD = 16384 };
LQ_CHECKED lq_error lq_cuda_upload_small(void *to, const void *from, size_t size);
LQ_CHECKED lq_error lq_cuda_download_small(void *to, const void *from, size_t size);

/* A cudaDeviceAttr of the started card. A failure gives 0, and surfaces at the next launch. */
int lq_cuda_attribute(int which);

/* Whether the code on this card can wait for the kernel before it, and so may be launched early. */
bool lq_cuda_launches_early(void);

#ifdef __cplusplus
}
#endif

#endif
