#define SVD_EXTENDED 0
#define SVD_COMPLEX 0
#define SVD_KERNEL lq_jacobi_cpu_real
#include "linalg/jacobi_cpu.h"
