#include "core/clash.h"
#include "core/log.h"
#include "io/matrix/files.h"
#include "io/source.h"
#include "job/svd_table.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT, RIGHT, SIDES };

typedef struct {
    const char *paths[SIDES];
    int precision, method;
    uint64_t max_sweeps;

    lq_command *command;
    lq_svd_options options;
    lq_svd_table table;
    lq_matrix_file *files[SIDES];
    char *history; /* NULL until the first matrix has settled the device */
    double since;
} job;

static void report(job *svd, const char *stage)
{
    double now = lq_seconds();
    lq_detail("%s: %.3f s", stage, now - svd->since);
    svd->since = now;
}

static lq_error settle_device(job *svd, const lq_matrix *first)
{
    lq_command *command = svd->command;
    LQ_TRY(lq_choose_device(command->device, lq_svd_suits_gpu(first, svd->options),
                            &svd->options.device));
    command->device = lq_device_name(svd->options.device);
    svd->history = lq_command_history(command);
    report(svd, "starting the device");
    return NULL;
}

static lq_error write_results(job *svd, const lq_matrix_item *item, const lq_svd_result *result,
                              bool first)
{
    lq_header header = {0};
    lq_header_copy(&header, item->header);
    lq_header_add_history(&header, svd->history);
    lq_error error = NULL;
    for (int side = 0; side < SIDES && !error; side++) {
        lq_matrix_item vectors = {side == LEFT ? result->left : result->right, item->is_batch,
                                  &header};
        lq_header_set(&header, "vectors", side == LEFT ? "left" : "right");
        if (svd->files[side])
            error = lq_matrix_file_put(svd->files[side], &vectors);
    }
    if (first && !error)
        lq_start_svd_table(&svd->table, &header);
    lq_header_clear(&header);
    return error ? error : lq_add_to_svd_table(&svd->table, &item->matrix, result->values);
}

static lq_error decompose(const lq_matrix_item *item, void *context)
{
    job *svd = context;
    bool first = !svd->history;
    report(svd, "reading");
    for (int side = 0; side < SIDES; side++)
        if (svd->files[side])
            LQ_TRY(lq_matrix_file_check(svd->files[side], item));
    if (first)
        LQ_TRY(settle_device(svd, &item->matrix));
    lq_svd_result result;
    LQ_TRY(lq_svd(&item->matrix, svd->options, &result));
    report(svd, "decomposing");
    lq_error error = write_results(svd, item, &result, first);
    lq_svd_free(&result);
    report(svd, "writing");
    return error;
}

static lq_error open_vector_file(job *svd, int side)
{
    const lq_command *command = svd->command;
    const char *path = svd->paths[side];
    if (strcmp(path, "-") == 0)
        return lq_fail(LQ_USAGE, "--left and --right need the name of a file");
    LQ_TRY(lq_matrix_file_open(path, command->codec, &svd->files[side]));
    if (svd->options.double_double && lq_matrix_file_rounds(svd->files[side]))
        lq_notice("%s gets the vectors rounded to doubles; a .mtx file keeps 32 digits", path);
    return NULL;
}

static lq_error decompose_all(job *svd)
{
    const lq_command *command = svd->command;
    LQ_TRY(lq_check_device_request(command->device));
    if (svd->options.double_double && svd->options.method == LQ_SVD_BLOCKED)
        return lq_fail(LQ_USAGE, "the blocked method has only double precision");
    for (const char *const *input = command->inputs; *input; input++)
        LQ_TRY(lq_source_check_path(*input));
    const char *outputs[] = {command->output ? command->output : "-", svd->paths[LEFT],
                             svd->paths[RIGHT]};
    LQ_TRY(lq_refuse_clashes(outputs, 1 + SIDES, command->inputs));
    for (int side = 0; side < SIDES; side++)
        if (svd->paths[side])
            LQ_TRY(open_vector_file(svd, side));
    LQ_TRY(lq_output_open(command->output, LQ_TEXT, &svd->table.table.output));
    svd->since = lq_seconds();
    for (const char *const *input = command->inputs; *input; input++)
        LQ_TRY(lq_read_matrices(*input, command, decompose, svd));
    return NULL;
}

static lq_error run(lq_command *command, void *settings)
{
    job *svd = settings;
    svd->command = command;
    svd->options = (lq_svd_options){.left = svd->paths[LEFT] != NULL,
                                    .right = svd->paths[RIGHT] != NULL,
                                    .double_double = svd->precision == 1,
                                    .method = svd->method,
                                    .max_sweeps = (int)svd->max_sweeps};
    svd->table.double_double = svd->options.double_double;
    svd->table.summary |= !isnan(svd->table.rank_tolerance);
    lq_error error = decompose_all(svd);
    for (int side = 0; side < SIDES; side++)
        error = lq_matrix_file_close(svd->files[side], error);
    free(svd->history);
    return lq_table_close(&svd->table.table, error);
}

int main(int argc, char **argv)
{
    static const char *const precisions[] = {"double", "double-double", NULL};
    static const char *const methods[] = {"auto", "plain", "blocked", NULL};
    job svd = {.max_sweeps = LQ_SVD_MAX_SWEEPS, .table.rank_tolerance = NAN};
    lq_command command = {
        .name = "lq-svd",
        .summary = "Write the singular values of matrices, each to full relative accuracy.",
        .operands = "[FILE]...",
        .notes = "Reads Matrix Market, .npy (3 axes are a batch), streams and plain rows of "
                 "numbers.\nVectors are written as .npy, .mtx or a stream, by the name's ending.",
        .example = "lq-svd --left U.npy --right V.npy A.mtx.gz > sigma.tsv",
        .uses = LQ_USES_DEVICE | LQ_USES_CODEC,
        .options =
            (lq_option[]){
                {"left", 0, "FILE", "write U of A = U S V^H", .text = &svd.paths[LEFT],
                 .unrecorded = true},
                {"right", 0, "FILE", "write V", .text = &svd.paths[RIGHT], .unrecorded = true},
                {"summary", 0, NULL, "write rank, condition number and log|det| instead",
                 .flag = &svd.table.summary},
                {"rank-tolerance", 0, "T", "count the values above T times the largest [n eps]",
                 .real = &svd.table.rank_tolerance, .max = 1},
                {"precision", 0, "NAME", "double or double-double [double]",
                 .choice = &svd.precision, .choices = precisions},
                {"method", 0, "NAME", "auto, plain or blocked [auto: by the shape]",
                 .choice = &svd.method, .choices = methods},
                {"max-sweeps", 0, "N", "give up after N sweeps, with status 3 [60]",
                 .count = &svd.max_sweeps, .min = 1, .max = 10000},
                {0},
            },
    };
    return lq_command_main(&command, argc, argv, run, &svd);
}
