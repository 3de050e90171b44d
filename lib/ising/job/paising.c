#include "ising/job/paising.h"

#include "core/memory.h"
#include "core/output.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static char *run_path(lq_paising_files files, const char *name)
{
    return lq_format("%s/%s_run_%" PRIu64 ".dat", files.folder, name, files.run);
}

bool lq_paising_has_results(lq_paising_files files)
{
    char *path = run_path(files, "PA_results");
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

/* Frees `path`. */
static lq_error open_file(char *path, lq_output **output)
{
    lq_error error = lq_output_open(path, LQ_TEXT, output);
    free(path);
    return error;
}

/* Beta, then the columns from `first` to `last`. */
static lq_error write_columns(lq_paising_files files, const char *name, const lq_ising_run *run,
                              int first, int last, const char *line_end)
{
    lq_output *output;
    LQ_TRY(open_file(run_path(files, name), &output));
    for (const lq_ising_row *row = run->rows; row < run->rows + run->count; row++) {
        fprintf(output->file, "%.*g", files.digits, row->value[ISING_BETA]);
        for (int column = first; column <= last; column++)
            if (column == ISING_POPULATION)
                fprintf(output->file, " %.0f", row->value[column]);
            else
                fprintf(output->file, " %.*g", files.digits, row->value[column]);
        fputs(line_end, output->file);
    }
    return lq_output_close(output, NULL);
}

lq_error lq_paising_write_results(lq_paising_files files, const lq_ising_run *run, bool reweighted)
{
    LQ_TRY(write_columns(files, "PA_results", run, ISING_E, ISING_LN_Z_RATIO, "\n"));
    return reweighted ? write_columns(files, "PA_MHR_results", run, ISING_REWEIGHTED_E,
                                      ISING_REWEIGHTED_FREE_ENERGY, " \n")
                      : NULL;
}

static lq_error print_energies(const lq_ising_population *population, FILE *file)
{
    uint32_t *broken, size = population->state.size;
    LQ_TRY(lq_allocate(size * sizeof *broken, "the energies", (void **)&broken));
    lq_error error = lq_ising_get_broken(population, broken);
    int64_t bonds = lq_ising_bonds(population->state.shape);
    for (uint32_t replica = 0; !error && replica < size; replica++)
        fprintf(file, "%" PRId64 " ", 2 * (int64_t)broken[replica] - bonds);
    free(broken);
    return error;
}

lq_error lq_paising_write_energies(lq_paising_files files, uint32_t step,
                                   const lq_ising_population *population)
{
    char *path = lq_format("%s/PA_energies_%u", files.folder, step);
    if (files.run > 0)
        lq_append(&path, "_run_%" PRIu64, files.run);
    lq_append(&path, ".dat");
    lq_output *output;
    LQ_TRY(open_file(path, &output));
    return lq_output_close(output, print_energies(population, output->file));
}
