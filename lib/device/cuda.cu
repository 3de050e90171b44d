#include "device/cuda.h"

extern "C" {
#include "core/log.h"
}

#include <stdlib.h>

lq_error lq_cuda_error(int code)
{
    if (code == cudaSuccess)
        return NULL;
    return lq_fail(LQ_FAILURE, "CUDA: %s", cudaGetErrorString((cudaError_t)code));
}

/* Exists to be looked up, which fails on a card that this build has no code for. */
static __global__ void probe(void)
{
}

/* lq uses one stream, and each queue that CUDA sets up for more slows its start. This runs before
 * there are threads to disturb. */
__attribute__((constructor)) static void ask_for_one_queue(void)
{
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
}

static int started_card = -1;
static bool launches_early;

bool lq_cuda_launches_early(void)
{
    return launches_early;
}

int lq_cuda_attribute(int which)
{
    int value = 0;
    cudaDeviceGetAttribute(&value, (cudaDeviceAttr)which, started_card);
    return value;
}

static lq_error start(int card)
{
    if (card == started_card)
        return lq_cuda_error(cudaSetDevice(card));
    int driver = 0, count = 0;
    if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0)
        return lq_fail(LQ_FAILURE, "there is no NVIDIA driver");
    LQ_TRY(lq_cuda_error(cudaGetDeviceCount(&count)));
    if (card >= count)
        return lq_fail(LQ_FAILURE, "the cards here are numbered 0 to %d", count - 1);
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    LQ_TRY(lq_cuda_error(cudaSetDevice(card)));
    LQ_TRY(lq_cuda_error(cudaGetDeviceProperties(&properties, card)));
    LQ_TRY(lq_error_at(lq_cuda_error(cudaFuncGetAttributes(&attributes, probe)),
                       "%s needs CUDA_ARCH=%d%d", properties.name, properties.major,
                       properties.minor));
    started_card = card;
    launches_early = attributes.ptxVersion >= 90;
    lq_detail("device: gpu:%d, %s", card, properties.name);
    return NULL;
}

static lq_error free_memory(uint64_t *size)
{
    size_t free_size = 0, total = 0;
    LQ_TRY(lq_cuda_error(cudaMemGetInfo(&free_size, &total)));
    *size = free_size;
    return NULL;
}

static lq_error allocate(size_t size, void **memory)
{
    return lq_cuda_error(cudaMalloc(memory, size));
}

static void release(void *memory)
{
    cudaDeviceSynchronize(); /* a kernel may still be using it */
    cudaFree(memory);
}

static lq_error copy(void *to, const void *from, size_t size)
{
    return lq_cuda_error(cudaMemcpy(to, from, size, cudaMemcpyDefault));
}

static lq_error zero(void *memory, size_t size)
{
    return lq_cuda_error(cudaMemsetAsync(memory, 0, size));
}

static lq_error wait(void)
{
    return lq_cuda_error(cudaDeviceSynchronize());
}

static lq_error allocate_pinned(size_t size, void **memory)
{
    return lq_cuda_error(cudaMallocHost(memory, size));
}

static void release_pinned(void *memory)
{
    cudaFreeHost(memory);
}

static cudaEvent_t marked;

static lq_error mark(void)
{
    if (!marked)
        LQ_TRY(lq_cuda_error(cudaEventCreateWithFlags(&marked, cudaEventDisableTiming)));
    return lq_cuda_error(cudaEventRecord(marked));
}

static lq_error wait_for_mark(void)
{
    return lq_cuda_error(cudaEventSynchronize(marked));
}

static lq_error join(void)
{
    return lq_cuda_error(cudaSetDevice(started_card));
}

static bool holds(const void *memory)
{
    cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, memory) == cudaSuccess &&
           attributes.type == cudaMemoryTypeDevice;
}

const lq_cuda_operations lq_cuda = {
    start,           free_memory,    allocate, release,       copy, zero, wait,
    allocate_pinned, release_pinned, mark,     wait_for_mark, join, holds};
