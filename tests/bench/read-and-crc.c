/* The floor for reading a file: its bytes into fresh memory, and zlib's CRC over them. */
#include "core/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

int main(void)
{
    struct stat status;
    void *bytes;
    if (fstat(fileno(stdin), &status) != 0 || lq_allocate(status.st_size, "the file", &bytes))
        return EXIT_FAILURE;
    size_t size = fread(bytes, 1, status.st_size, stdin);
    printf("%08lx\n", crc32_z(0, bytes, size));
    free(bytes);
    return size != (size_t)status.st_size;
}
