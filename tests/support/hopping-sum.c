/* Prints the sum of Re psi(x)^+ U_mu(x) psi(x + mu), which is gauge invariant, for a stream of one
 * gauge field and one spinor in double precision. */
#include "io/reader.h"
#include "tests/reference/gauge.h"

#include <stdio.h>
#include <stdlib.h>

static lq_error print_sum(const lq_record *gauge, const lq_record *spinor)
{
    lq_links links;
    LQ_TRY(lq_record_links(gauge, &links));
    const uint32_t *l = links.extents.length;
    ref_field shape = {{(int)l[0], (int)l[1], (int)l[2], (int)l[3]},
                       .volume = lq_volume(links.extents)};
    const double complex(*psi)[4][3] = spinor->payload;
    double sum = 0;
    for (size_t link = 0; link < 4 * shape.volume; link++) {
        size_t x = link / 4, y = ref_neighbour(&shape, x, (int)(link % 4), 1);
        ref_matrix u = ref_from_rows((const double *)links.data + 6 * link * links.rows);
        for (int i = 0; i < 36; i++)
            sum += creal(conj(psi[x][i / 9][i / 3 % 3]) * u.e[i / 3 % 3][i % 3] *
                         psi[y][i / 9][i % 3]);
    }
    printf("%.17g\n", sum);
    return NULL;
}

static lq_error run(lq_command *command, void *unused)
{
    (void)unused;
    lq_reader *reader;
    lq_record records[2] = {0};
    bool found = true;
    LQ_TRY(lq_reader_open(command->inputs, command, &reader));
    lq_error error = lq_reader_next(reader, &records[0], &found);
    error = error ? error : lq_reader_next(reader, &records[1], &found);
    if (!error)
        error = found ? print_sum(&records[0], &records[1]) : lq_fail(LQ_FAILURE, "no spinor");
    lq_reader_close(reader);
    lq_record_free(&records[0]);
    lq_record_free(&records[1]);
    return error;
}

int main(int argc, char **argv)
{
    lq_command command = {"hopping-sum", "Join a spinor by the links.", "FILE",
                          .example = "hopping-sum pair.lq"};
    return lq_command_main(&command, argc, argv, run, NULL);
}
