#include "io/reader.h"
#include "io/table.h"

#include <string.h>

static const char *const COLUMNS[] = {"file",  "record",  "format",    "bytes",
                                      "kind",  "lattice", "precision", "ensemble",
                                      "chain", "config",  NULL};
enum { FIRST_KEY_COLUMN = 4 };

typedef struct {
    bool verify, keys;
    lq_table table;
    bool started;
    lq_header previous;
} job;

static bool same_history(const lq_header *a, const lq_header *b)
{
    bool same = a->history_count == b->history_count;
    for (size_t i = 0; same && i < a->history_count; i++)
        same = strcmp(a->history[i], b->history[i]) == 0;
    return same;
}

static void start(job *listing)
{
    static const char *const key_columns[] = {"file", "record", "key", "value", NULL};
    if (!listing->started)
        lq_table_header(&listing->table, listing->keys ? key_columns : COLUMNS);
    listing->started = true;
}

static void put_key(lq_table *table, const lq_place *place, const char *key, const char *value)
{
    lq_table_text(table, place->file);
    lq_table_unsigned(table, place->record);
    lq_table_text(table, key);
    lq_table_text(table, value);
    lq_table_end_row(table);
}

static void list_keys(job *listing, const lq_header *header, const lq_place *place)
{
    start(listing);
    for (size_t i = 0; i < header->entry_count; i++)
        put_key(&listing->table, place, header->entries[i].key, header->entries[i].value);
    for (size_t i = 0; i < header->history_count; i++)
        put_key(&listing->table, place, "history", header->history[i]);
}

static void list_record(job *listing, const lq_header *header, const lq_place *place)
{
    lq_table *table = &listing->table;
    if (!same_history(header, &listing->previous)) {
        for (size_t i = 0; i < header->history_count; i++)
            lq_table_comment(table, header->history[i]);
        if (header->history_count == 0)
            lq_table_comment(table, "no history");
        lq_header_copy(&listing->previous, header);
    }
    start(listing);
    lq_table_text(table, place->file);
    lq_table_unsigned(table, place->record);
    lq_table_text(table, place->format);
    lq_table_unsigned(table, place->stored_size);
    for (const char *const *key = COLUMNS + FIRST_KEY_COLUMN; *key; key++)
        lq_table_text(table, lq_header_get(header, *key));
    lq_table_end_row(table);
}

static lq_error list(void *argument, lq_record *record, const lq_place *place, bool *enough)
{
    (void)enough;
    job *listing = argument;
    (listing->keys ? list_keys : list_record)(listing, &record->header, place);
    return lq_output_flush(listing->table.output);
}

static lq_error run(lq_command *command, void *argument)
{
    job *listing = argument;
    LQ_TRY(lq_output_open(command->output, LQ_TEXT, &listing->table.output));
    lq_error error = lq_for_each_record(
        command, listing->verify ? LQ_READ_VERIFYING : LQ_READ_HEADERS, list, listing);
    if (!error)
        start(listing);
    lq_header_clear(&listing->previous);
    return lq_table_close(&listing->table, error);
}

int main(int argc, char **argv)
{
    job listing = {0};
    lq_command command = {
        .name = "lq-info",
        .summary = "List the records of streams, foreign files and archives, with their history.",
        .operands = "[FILE]...",
        .example = "lq-info --verify run.lq conf.*.ildg",
        .uses = LQ_USES_FIELDS,
        .options =
            (lq_option[]){
                {"verify", 0, NULL, "decode and check everything, not only the headers",
                 .flag = &listing.verify},
                {"keys", 0, NULL, "list every key of every header", .flag = &listing.keys},
                {0},
            },
    };
    return lq_command_main(&command, argc, argv, run, &listing);
}
