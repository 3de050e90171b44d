#include <cufftXt.h>

extern "C" {
#include "device/fft.h"
#include "device/library.h"
}

#define TEXT_OF(number) #number
#define CUFFT_FILE(major) "libcufft.so." TEXT_OF(major)

static struct {
    decltype(&cufftCreate) create;
    decltype(&cufftMakePlanMany64) make_plan;
    decltype(&cufftXtExec) execute;
    decltype(&cufftDestroy) destroy;
} cufft;

static lq_error load(void)
{
    const lq_symbol symbols[] = {{"cufftCreate", &cufft.create},
                                 {"cufftMakePlanMany64", &cufft.make_plan},
                                 {"cufftXtExec", &cufft.execute},
                                 {"cufftDestroy", &cufft.destroy},
                                 {NULL, NULL}};
    return cufft.destroy ? NULL : lq_load_library(CUFFT_FILE(CUFFT_VER_MAJOR), symbols);
}

static lq_error checked(cufftResult result)
{
    if (result == CUFFT_ALLOC_FAILED)
        return lq_fail(LQ_FAILURE, "no GPU memory for a Fourier transform");
    return result == CUFFT_SUCCESS ? NULL
                                   : lq_fail(LQ_FAILURE, "cuFFT failed with code %d", result);
}

static lq_error plan(lq_precision precision, lq_fft_shape s, int *handle)
{
    size_t work_size;
    LQ_TRY(load());
    LQ_TRY(checked(cufft.create(handle)));
    lq_error error = checked(cufft.make_plan(
        *handle, s.rank, s.length, s.length, s.stride, s.distance, s.length, s.stride, s.distance,
        precision == LQ_DOUBLE ? CUFFT_Z2Z : CUFFT_C2C, s.count, &work_size));
    if (error)
        cufft.destroy(*handle);
    return error;
}

static lq_error run(int handle, void *data, bool forward)
{
    return checked(cufft.execute(handle, data, data, forward ? CUFFT_FORWARD : CUFFT_INVERSE));
}

static void release(int handle)
{
    cufft.destroy(handle);
}

const lq_cufft_operations lq_cufft = {plan, run, release};
