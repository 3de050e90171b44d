#include "tests/unit/io.h"

#include "io/link.h"
#include "io/stream/codec.h"
#include "io/stream/predict.h"

#include <complex.h>
#include <math.h>

enum { MOST_SITES = 300, MOST_SIZE = MOST_SITES * 576 };

static double uniform(uint64_t *seed)
{
    return (double)(next_random(seed) >> 11) * 0x1p-52 - 1;
}

/* Gram-Schmidt on the unit matrix plus `spread` times noise. */
static void random_link(uint64_t *seed, double spread, double link[LQ_LINK_REALS])
{
    double complex u[3][3];
    for (int i = 0; i < 2; i++) {
        double complex along = 0;
        double norm = 0;
        for (int j = 0; j < 3; j++) {
            double re = uniform(seed), im = uniform(seed);
            u[i][j] = (i == j) + spread * (re + im * (double complex)I);
            along += i ? conj(u[0][j]) * u[1][j] : 0;
        }
        for (int j = 0; j < 3; j++) {
            u[i][j] -= along * u[0][j];
            norm = hypot(norm, cabs(u[i][j]));
        }
        for (int j = 0; j < 3; j++)
            u[i][j] /= norm;
    }
    for (int j = 0; j < 3; j++)
        u[2][j] =
            conj(u[0][(j + 1) % 3] * u[1][(j + 2) % 3] - u[0][(j + 2) % 3] * u[1][(j + 1) % 3]);
    memcpy(link, u, sizeof u);
}

static lq_chunk fill(uint64_t *seed, int variant, size_t sites, double spread, void *links)
{
    lq_precision precision = variant % 2 ? LQ_SINGLE : LQ_DOUBLE;
    size_t rows = 2 + (size_t)variant / 2 % 2, reals = rows * LQ_ROW_REALS;
    for (size_t i = 0; i < sites * LQ_DIRECTIONS; i++) {
        double link[LQ_LINK_REALS];
        random_link(seed, spread, link);
        for (size_t k = 0; k < reals; k++)
            lq_set_real_at(links, precision, i * reals + k, link[k]);
    }
    size_t word_size = lq_real_size(precision);
    return (lq_chunk){LQ_CHUNK_SU3, (uint8_t)word_size, (uint8_t)rows,
                      .size = (uint32_t)(sites * LQ_DIRECTIONS * reals * word_size)};
}

static void assert_comes_back(const uint8_t *bytes, lq_chunk *chunk)
{
    lq_coder packer = {0}, unpacker = {0};
    const uint8_t *stored = lq_encode_chunk(&packer, *chunk, bytes, chunk->size, chunk);
    uint8_t *back = memcpy(lq_new(chunk->size), stored, chunk->stored_size);
    succeeds(lq_check_chunk(chunk));
    if (chunk->codec != LQ_CHUNK_PLAIN)
        succeeds(lq_decode_chunk(&unpacker, chunk, stored, back));
    assert_memory_equal(back, bytes, chunk->size);
    lq_coder_free(&packer);
    lq_coder_free(&unpacker);
    free(back);
}

static void links_with_any_flaws_come_back_exactly(void **state)
{
    (void)state;
    static const double spreads[] = {0, 1e-200, 1e-9, 0.1, 100};
    static const double flaws[] = {0.0, -0.0, 1, -2, 5e-324, 1e-42, 1e300, INFINITY, NAN, -NAN};
    uint8_t *links = lq_new(MOST_SIZE);
    for (uint64_t trial = 0, seed = 1; trial < 400; trial++) {
        size_t sites = 20 + next_random(&seed) % (MOST_SITES - 20);
        lq_chunk chunk = fill(&seed, (int)trial, sites, spreads[trial % 5], links);
        for (size_t flaw = 0; flaw < trial % 40; flaw++) {
            lq_set_real_at(links, chunk.word_size == 8 ? LQ_DOUBLE : LQ_SINGLE,
                           next_random(&seed) % (chunk.size / chunk.word_size), flaws[flaw % 10]);
            links[next_random(&seed) % chunk.size] ^= 0x40;
        }
        assert_comes_back(links, &chunk);
        assert_int_equal(chunk.codec, LQ_CHUNK_SU3);
    }
    free(links);
}

static void the_predictor_is_one_to_one_on_noise(void **state)
{
    (void)state;
    uint8_t *noise = lq_new(MOST_SIZE), *back = lq_new(MOST_SIZE), choices[MOST_SITES];
    uint64_t seed = 2;
    for (size_t variant = 0; variant < 4; variant++) {
        for (size_t i = 0; i < MOST_SIZE; i++)
            noise[i] = (uint8_t)next_random(&seed);
        lq_prediction p = {variant % 2 ? 4 : 8, (size_t)LQ_DIRECTIONS * MOST_SITES,
                           2 + (int)variant / 2, lq_new(MOST_SIZE), choices};
        lq_predict(noise, &p);
        lq_restore(&p, back);
        assert_memory_equal(back, noise, p.count * p.word_size * p.rows * LQ_ROW_REALS);
        free(p.words);
    }
    free(noise);
    free(back);
}

static void the_link_of_the_specification_has_its_words(void **state)
{
    (void)state;
    const double link[12] = {0.36, 0.48, 0.64, 0, 0, -0.48, -0.48, -0.64, 0.48, 0, 0, -0.36};
    const uint64_t zero = 0x7fc0000000000000;
    const uint64_t expected[12] = {0x002eb851eb851eb8,
                                   0x00047ae147ae147b,
                                   zero,
                                   zero,
                                   0x003eb851eb851eb8,
                                   zero,
                                   zero,
                                   0x00370a3d70a3d70a,
                                   2,
                                   1,
                                   0,
                                   0};
    double site[LQ_DIRECTIONS][12];
    uint64_t words[12][LQ_DIRECTIONS];
    uint8_t choices;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        memcpy(site[mu], link, sizeof link);
    lq_predict(site, &(lq_prediction){8, LQ_DIRECTIONS, 2, words, &choices});
    assert_int_equal(choices, 0);
    for (int k = 0; k < 12; k++)
        assert_int_equal(words[k][3], expected[k]);
}

static void random_links_take_less_than_half_of_eighteen_reals(void **state)
{
    (void)state;
    uint8_t *links = lq_new(MOST_SIZE);
    uint64_t seed = 3;
    for (int variant = 0; variant < 4; variant++) {
        lq_chunk chunk = fill(&seed, variant, MOST_SITES, 100, links);
        assert_comes_back(links, &chunk);
        double full_size = (double)chunk.size * 3 / chunk.rows;
        assert_true(chunk.stored_size <= (chunk.rows == 2 ? 0.50 : 0.55) * full_size);
    }
    free(links);
}

static void planes_of_any_length_come_back(void **state)
{
    (void)state;
    uint8_t bytes[2000];
    for (uint64_t trial = 0, seed = 4; trial < 600; trial++) {
        lq_chunk chunk = {LQ_CHUNK_PLANES, trial % 2 ? 4 : 8,
                          .size = 1 + next_random(&seed) % sizeof bytes};
        for (size_t i = 0; i < chunk.size; i++)
            bytes[i] = next_random(&seed) % 16 < trial % 17 ? 0 : (uint8_t)next_random(&seed);
        assert_comes_back(bytes, &chunk);
    }
}

static void stored_bytes_that_are_wrong_never_pass(void **state)
{
    (void)state;
    uint8_t *links = lq_new(MOST_SIZE), *back = lq_new(MOST_SIZE);
    uint64_t seed = 5;
    lq_coder packer = {0}, unpacker = {0};
    lq_chunk chunk = fill(&seed, 2, 16, 100, links);
    uint8_t *stored = (uint8_t *)lq_encode_chunk(&packer, chunk, links, chunk.size, &chunk);
    for (size_t i = 0; i < chunk.stored_size; i++) {
        stored[i] ^= 1;
        lq_error error = lq_decode_chunk(&unpacker, &chunk, stored, back);
        assert_true(error || memcmp(back, links, chunk.size) == 0); /* DEFLATE has spare bits */
        lq_error_free(error);
        stored[i] ^= 1;
    }
    while (chunk.stored_size-- > 0)
        fails_with("cannot be decoded", lq_decode_chunk(&unpacker, &chunk, stored, back));
    lq_coder_free(&packer);
    lq_coder_free(&unpacker);
    free(links);
    free(back);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_with_any_flaws_come_back_exactly),
        cmocka_unit_test(the_predictor_is_one_to_one_on_noise),
        cmocka_unit_test(the_link_of_the_specification_has_its_words),
        cmocka_unit_test(random_links_take_less_than_half_of_eighteen_reals),
        cmocka_unit_test(planes_of_any_length_come_back),
        cmocka_unit_test(stored_bytes_that_are_wrong_never_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
