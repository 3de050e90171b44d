#define SVD_EXTENDED 1
#define SVD_COMPLEX 1
#define SVD_KERNEL lq_jacobi_cpu_complex_extended
#include "linalg/jacobi_cpu.h"
