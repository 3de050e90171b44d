#define SVD_EXTENDED 0
#define SVD_COMPLEX 1
#define SVD_KERNEL lq_jacobi_cpu_complex
#include "linalg/jacobi_cpu.h"
