#include "io/foreign/formats.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/foreign/lime_writing.h"
#include "io/foreign/own_keys.h"
#include "io/foreign/words.h"
#include "io/link.h"

#include <stdlib.h>
#include <string.h>

/* QIO insists on a date. A true one would make equal runs give different bytes. */
static const char NO_DATE[] = "Thu Jan  1 00:00:00 1970 UTC";

static bool has(const lq_notes *notes, const char *type)
{
    return lq_notes_text(notes, type) != NULL;
}

static bool says(const lq_notes *notes, const char *type, const char *tag, const char *value)
{
    return lq_xml_says(lq_notes_text(notes, type), tag, value);
}

static const char *bits_of(lq_shape shape)
{
    return shape.precision == LQ_DOUBLE ? "64" : "32";
}

static void append_extents(char **text, lq_shape shape)
{
    const uint32_t *length = shape.extents.length;
    lq_append(text, "<lx>%u</lx><ly>%u</ly><lz>%u</lz><lt>%u</lt>", length[0], length[1], length[2],
              length[3]);
}

static void describe_for_ildg(lq_notes *notes, const lq_export *field)
{
    const lq_shape shape = field->shape;
    if (!says(notes, LQ_ILDG_FORMAT, "field", "su3gauge") ||
        !says(notes, LQ_ILDG_FORMAT, "precision", bits_of(shape)) ||
        says(notes, LQ_ILDG_FORMAT, "rows", "2") != (shape.rows == 2)) {
        char *text =
            lq_format(LQ_XML "<ildgFormat xmlns=\"http://www.lqcd.org/ildg\"><version>%s"
                             "</version><field>su3gauge</field>%s<precision>%s</precision>",
                      shape.rows == 2 ? "1.2" : "1.0", shape.rows == 2 ? "<rows>2</rows>" : "",
                      bits_of(shape));
        append_extents(&text, shape);
        lq_append(&text, "</ildgFormat>");
        lq_notes_put(notes, LQ_ILDG_FORMAT, lq_notes_data_place(notes), text);
    }
    if (has(notes, LQ_ILDG_NAME))
        return;
    char *name = lq_format(LQ_OWN_NAME);
    for (const char *const *key = (const char *const[]){"ensemble", "chain", "config", NULL}; *key;
         key++) {
        char *label = lq_export_label(field, *key, "0");
        lq_append(&name, "%s%s", label, key[1] ? "/" : "");
        free(label);
    }
    lq_notes_put(notes, LQ_ILDG_NAME, lq_notes_data_place(notes), name);
}

static void describe_for_tmlqcd(lq_notes *notes, lq_shape shape)
{
    const char *type = has(notes, LQ_ETMC_SOURCE) ? LQ_ETMC_SOURCE : LQ_ETMC_PROPAGATOR;
    if (says(notes, type, "precision", bits_of(shape)))
        return;
    char *text = lq_format(LQ_XML "<etmcFormat><field>diracFermion</field><precision>%s</precision>"
                                  "<flavours>%d</flavours>",
                           bits_of(shape), says(notes, type, "flavours", "2") ? 2 : 1);
    append_extents(&text, shape);
    lq_append(&text, "</etmcFormat>");
    lq_notes_put(notes, type, lq_notes_data_place(notes), text);
}

static void print_element(FILE *file, const char *tag, const char *value)
{
    char *line = lq_printable(value);
    fprintf(file, "<%s>", tag);
    for (const char *c = line; *c; c++) {
        const char *entity = *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : *c == '&' ? "&amp;" : NULL;
        fputs(entity ? entity : (const char[]){*c, '\0'}, file);
    }
    fprintf(file, "</%s>", tag);
    free(line);
}

static char *provenance(const lq_header *header)
{
    static const char *const keys[] = {"ensemble", "chain", "config", "gauge", NULL};
    char *text;
    size_t size;
    FILE *file = lq_allocated(open_memstream(&text, &size));
    fputs(LQ_XML "<lqRecord>", file);
    for (const char *const *key = keys; *key; key++)
        if (lq_header_get(header, *key))
            print_element(file, *key, lq_header_get(header, *key));
    for (size_t i = 0; i < header->history_count; i++)
        print_element(file, "history", header->history[i]);
    fputs("</lqRecord>", file);
    return lq_allocated(fclose(file) == 0 ? text : NULL);
}

/* Keys can change while the data stays, so even a kept note of lq's gets them anew. */
static void renew_own_keys(lq_notes *notes, const lq_header *header)
{
    const char *old = lq_notes_text(notes, LQ_LIME_RECORD_NOTE);
    const char *end = old ? strstr(old, "</lqRecord>") : NULL;
    if (!end)
        return;
    const char *start = strstr(old, "<lqKeys>");
    char *keys = lq_own_keys_text(header);
    char *text = lq_format("%.*s", (int)((start ? start : end) - old), old);
    if (*keys)
        lq_append(&text, "<lqKeys>%s</lqKeys>", keys);
    lq_append(&text, "%s", end);
    lq_notes_put(notes, LQ_LIME_RECORD_NOTE, 0, text);
    free(keys);
}

static void describe_record(lq_notes *notes, const lq_export *field)
{
    const lq_shape shape = field->shape;
    const char *letter = shape.precision == LQ_DOUBLE ? "D" : "F";
    size_t count = shape.rows ? LQ_DIRECTIONS : 1;
    lq_word date = lq_xml_value(lq_notes_text(notes, LQ_LIME_RECORD), "date");
    if (!says(notes, LQ_LIME_RECORD, "precision", letter))
        lq_notes_put(
            notes, LQ_LIME_RECORD, lq_notes_data_place(notes),
            lq_format(LQ_XML
                      "<scidacRecord><version>1.1</version><date>%s</date><recordtype>0"
                      "</recordtype><datatype>%s_%s3_%s</datatype><precision>%s</precision>"
                      "<colors>3</colors>%s<typesize>%zu</typesize><datacount>%zu</datacount>"
                      "</scidacRecord>",
                      date.text[0] ? date.text : NO_DATE, shape.rows ? "QDP" : "USQCD", letter,
                      shape.rows ? "ColorMatrix" : "DiracFermion", letter,
                      shape.rows ? "" : "<spins>4</spins>", lq_site_size(shape) / count, count));
    if (!has(notes, LQ_LIME_RECORD_NOTE))
        lq_notes_put(notes, LQ_LIME_RECORD_NOTE, lq_notes_find(notes, LQ_LIME_RECORD) + 1,
                     provenance(field->header));
    renew_own_keys(notes, field->header);
}

#define OWN_FILE_NOTE LQ_XML "<title>Fields written by lq</title>"

static void describe_file(lq_notes *notes, lq_shape shape)
{
    const uint32_t *length = shape.extents.length;
    if (!has(notes, LQ_LIME_FILE))
        lq_notes_put(
            notes, LQ_LIME_FILE, 0,
            lq_format(LQ_XML
                      "<scidacFile><version>1.1</version><spacetime>4</spacetime><dims>%u %u %u "
                      "%u </dims><volfmt>0</volfmt></scidacFile>",
                      length[0], length[1], length[2], length[3]));
    if (!has(notes, LQ_LIME_FILE_NOTE))
        lq_notes_put(notes, LQ_LIME_FILE_NOTE, lq_notes_find(notes, LQ_LIME_FILE) + 1,
                     lq_format(OWN_FILE_NOTE));
}

/* The records of the file that the field came from, or only the place of its data. */
static lq_notes kept_notes(const lq_export *field, const char *data_type)
{
    lq_notes notes = field->native ? lq_notes_from_header(field->header) : (lq_notes){0};
    lq_notes_drop(&notes, LQ_LIME_LEFT_OUT);
    if (!has(&notes, data_type)) {
        lq_notes_clear(&notes);
        lq_notes_insert(&notes, 0, data_type, lq_new(1), 0);
    }
    return notes;
}

lq_error lq_export_ildg(const lq_export *field, lq_output *output)
{
    lq_notes notes = kept_notes(field, LQ_ILDG_DATA);
    describe_for_ildg(&notes, field);
    char *own_keys = lq_own_keys_text(field->header);
    if (*own_keys)
        lq_notes_put(&notes, LQ_LIME_OWN_KEYS, 0, own_keys);
    else
        free(own_keys);
    if (has(&notes, LQ_LIME_RECORD)) {
        describe_record(&notes, field);
        describe_file(&notes, field->shape);
    }
    return lq_write_lime(&notes, field, output);
}

static bool has_tmlqcd_format(const lq_notes *notes)
{
    return has(notes, LQ_ETMC_PROPAGATOR) || has(notes, LQ_ETMC_SOURCE);
}

bool lq_is_from_tmlqcd(const lq_header *header)
{
    lq_notes notes = lq_notes_from_header(header);
    bool found = has_tmlqcd_format(&notes);
    lq_notes_clear(&notes);
    return found;
}

/* A file has one description, and another program's gauge field has its number only in the name. */
static lq_error check_may_follow(const lq_export *field)
{
    lq_notes notes = kept_notes(field, LQ_LIME_DATA);
    bool began_a_file = has(&notes, LQ_LIME_FILE_NOTE) &&
                        strcmp(lq_notes_text(&notes, LQ_LIME_FILE_NOTE), OWN_FILE_NOTE) != 0;
    lq_notes_clear(&notes);
    if (began_a_file && field->shape.rows)
        return lq_fail(LQ_FAILURE,
                       "joining SciDAC files would lose this field's number and its file's XML; "
                       "write a file for each, with %%d in the name, or an archive");
    if (began_a_file)
        lq_warning(
            "a SciDAC file has room for one file XML, so that of a later spinor is left out");
    return NULL;
}

lq_error lq_export_scidac(const lq_export *field, lq_output *output)
{
    if (!field->first)
        LQ_TRY(check_may_follow(field));
    lq_notes notes = kept_notes(field, LQ_LIME_DATA);
    bool for_tmlqcd = field->tmlqcd && !field->shape.rows;
    if (for_tmlqcd || has_tmlqcd_format(&notes))
        describe_for_tmlqcd(&notes, field->shape);
    if (!for_tmlqcd || has(&notes, LQ_LIME_RECORD))
        describe_record(&notes, field);
    if (!field->first) {
        lq_notes_drop(&notes, LQ_LIME_FILE);
        lq_notes_drop(&notes, LQ_LIME_FILE_NOTE);
    } else if (!for_tmlqcd) {
        describe_file(&notes, field->shape);
    }
    return lq_write_lime(&notes, field, output);
}
