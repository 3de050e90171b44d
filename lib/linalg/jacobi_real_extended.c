#define SVD_EXTENDED 1
#define SVD_COMPLEX 0
#define SVD_KERNEL lq_jacobi_cpu_real_extended
#include "linalg/jacobi_cpu.h"
