/* The CRC-32 of zlib, as fast as memory can supply the bytes. */
#ifndef LQ_IO_CRC_H
#define LQ_IO_CRC_H

#include <stddef.h>
#include <stdint.h>

uint32_t lq_crc(const void *bytes, size_t size);
uint32_t lq_crc_of_zeros(size_t size);
uint32_t lq_crc_in_parallel(const void *bytes, size_t size);

/* That of two runs of bytes, one after the other. */
uint32_t lq_crc_joined(uint32_t first, uint32_t second, size_t second_size);

#endif
