/* A reader of lq streams that follows formats/stream.md and uses nothing of lq. It writes the
 * decoded payloads of standard input to standard output, or with an argument the headers. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MOST = 1 << 24 };
static uint8_t stored[MOST], decoded[MOST], plane[MOST], words[MOST], choices[MOST];
static const uint8_t *cursor;

static void need(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "stream-reader: bad %s\n", what);
        exit(1);
    }
}

static void take(uint8_t *bytes, uint64_t size)
{
    need(size <= MOST && fread(bytes, 1, size, stdin) == size, "length");
}

static uint64_t number(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static void read_planes(uint8_t *array, size_t n, size_t w)
{
    for (size_t p = 0; p < w; p++) {
        size_t length = number(cursor, 4);
        memset(plane, 0, n);
        if (length == n) {
            memcpy(plane, cursor + 4, n);
        } else if (length) {
            z_stream z = {(uint8_t *)cursor + 4, length, .next_out = plane, .avail_out = n};
            need(inflateInit2(&z, -15) == Z_OK && inflate(&z, Z_FINISH) == Z_STREAM_END, "deflate");
            inflateEnd(&z);
        }
        cursor += 4 + length;
        for (size_t i = 0; i < n; i++)
            array[i * w + p] = plane[i];
    }
}

typedef struct {
    size_t w;
    uint64_t word[18];
    double x[18];
    uint8_t *bytes;
} matrix;

static void set_bits(matrix *l, int k, uint64_t bits)
{
    float narrow;
    memcpy(l->bytes + k * l->w, &bits, l->w);
    memcpy(&narrow, &bits, 4);
    memcpy(&l->x[k], &bits, 8);
    if (l->w == 4)
        l->x[k] = narrow;
}

static void set_free(matrix *l, int k)
{
    int f = l->w == 8 ? 52 : 23, e = l->w == 8 ? 11 : 8;
    uint64_t word = l->word[k], h = l->w == 8 ? 1022 : 126, one = 1;
    uint64_t exponent = (h - (word >> (f + 1))) % (one << e), sign = word >> f & 1;
    set_bits(l, k, sign << (f + e) | exponent << f | word % (one << f));
}

static void settle(matrix *l, int k, double p)
{
    if (!(fabs(p) <= 2) || p == 0)
        p = 0;
    float narrow = (float)p;
    uint64_t bits = 0, w = l->word[k];
    memcpy(&bits, l->w == 8 ? (void *)&p : (void *)&narrow, l->w);
    set_bits(l, k, w % 2 ? bits - w / 2 - 1 : bits + w / 2);
}

static double root(double v)
{
    return v > 0 ? sqrt(v) : 0;
}

static void restore(matrix *l, size_t rows, int negative, int lower)
{
    const double *x = l->x, *A = x, *B = x + 6;
    double m = root(1 - (x[1] * x[1] + x[2] * x[2] + x[3] * x[3] + x[4] * x[4] + x[5] * x[5]));
    settle(l, 0, negative ? -m : m);
    double n = x[0] * x[0] + x[1] * x[1];
    double r = x[3] * x[9] + x[4] * x[10] + x[5] * x[11];
    double s = x[2] * x[9] + x[4] * x[11] - x[5] * x[10];
    double a = n + x[2] * x[2] + x[3] * x[3], b = x[2] * r - x[3] * s;
    double c = n * (x[9] * x[9] + x[10] * x[10] + x[11] * x[11] - 1) + r * r + s * s;
    double d = root(b * b - a * c);
    settle(l, 8, ((lower ? -d : d) - b) / a);
    double u = r + x[2] * x[8], v = s - x[3] * x[8];
    settle(l, 6, (v * x[1] - u * x[0]) / n);
    settle(l, 7, -(u * x[1] + v * x[0]) / n);
    for (int k = 0; rows == 3 && k < 6; k += 2) {
        int i = (k + 2) % 6, j = (k + 4) % 6;
        settle(l, 12 + k,
               (A[i] * B[j] - A[i + 1] * B[j + 1]) - (A[j] * B[i] - A[j + 1] * B[i + 1]));
        settle(l, 13 + k,
               (A[j] * B[i + 1] + A[j + 1] * B[i]) - (A[i] * B[j + 1] + A[i + 1] * B[j]));
    }
}

static void read_links(size_t size, size_t w, size_t rows)
{
    static const int order[] = {1, 2, 3, 4, 5, 9, 10, 11, 0, 8, 6, 7, 12, 13, 14, 15, 16, 17};
    need((w == 4 || w == 8) && (rows == 2 || rows == 3), "shape");
    size_t n = size / (6 * rows * w);
    read_planes(words, 8 * n, w);
    read_planes(words + 8 * n * w, 4 * n, w);
    if (rows == 3)
        read_planes(words + 12 * n * w, 6 * n, w);
    read_planes(choices, n / 4, 1);
    for (size_t i = 0; i < n; i++) {
        matrix l = {w, .bytes = decoded + i * 6 * rows * w};
        for (size_t j = 0; j < 6 * rows; j++)
            l.word[order[j]] = number(words + (j * n + i) * w, w);
        for (int j = 0; j < 8; j++)
            set_free(&l, order[j]);
        int choice = choices[i / 4] >> 2 * (i % 4);
        restore(&l, rows, choice & 1, choice & 2);
    }
}

/* Returns the decoded size. */
static size_t read_chunk(uint64_t *chain)
{
    uint8_t head[24];
    take(head, sizeof head);
    need((*chain = crc32(*chain, head, 20)) == number(head + 20, 4), "chunk head");
    size_t size = number(head + 4, 4), stored_size = number(head + 8, 4);
    take(stored, stored_size);
    need(size <= MOST && crc32(0, stored, stored_size) == number(head + 16, 4), "stored bytes");
    cursor = stored;
    memset(decoded, 0, size);
    if (head[0] == 0)
        memcpy(decoded, stored, size);
    else if (head[0] == 2 && head[1])
        read_planes(decoded, size / head[1], head[1]);
    else if (head[0] == 3)
        read_links(size, head[1], head[2]);
    need(crc32(0, decoded, size) == number(head + 12, 4), "decoded bytes");
    return size;
}

int main(int argc, char **argv)
{
    (void)argv;
    uint8_t frame[40];
    uint64_t count = 0;
    for (int first; (first = getchar()) != EOF || count > 0;) {
        frame[0] = (uint8_t)first;
        take(frame + 1, sizeof frame - 1);
        uint64_t chain = crc32(0, frame, 36), type = number(frame + 10, 2);
        need(memcmp(frame, "\x89LQS\r\n\x1a\n\1\0", 10) == 0 && chain == number(frame + 36, 4) &&
                 number(frame + 16, 8) == count && (type == 1 || type == 2),
             "frame");
        count = type == 1 ? count + 1 : 0;
        size_t size = number(frame + 12, 4);
        take(stored, size);
        need(crc32(0, stored, size) == number(frame + 32, 4), "header");
        fwrite(stored, 1, argc > 1 ? size : 0, stdout);
        for (uint64_t done = 0; done < number(frame + 24, 8); done += size) {
            size = read_chunk(&chain);
            fwrite(decoded, 1, argc > 1 ? 0 : size, stdout);
        }
    }
    return fclose(stdout) != 0;
}
