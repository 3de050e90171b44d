#include "core/text.h"
#include "table/lines.h"
#include "table/number.h"
#include "table/reader.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#define HISTORY "# lq-measure 0.1.0 --measure plaquette\n"
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Writes each row as "name=value name=value;". Only the column "name" may hold words. */
static lq_error describe_row(lq_row *row, void *context)
{
    char **text = context;
    const char *space = "";
    for (size_t i = 0; i < row->columns; i++) {
        double value;
        if (!row->names[i][0])
            continue;
        if ((int)i == lq_row_column(row, "name")) {
            lq_append(text, "%s%s=%s", space, row->names[i], row->cells[i].text);
        } else {
            LQ_TRY(lq_row_number(row, i, &value));
            lq_append(text, "%s%s=%g", space, row->names[i], value);
        }
        space = " ";
    }
    lq_append(text, ";");
    return NULL;
}

static lq_error read_bytes(const char *bytes, size_t size, lq_row_taker take, void *context)
{
    int file = memfd_create("table", 0);
    assert_int_equal(write(file, bytes, size), size);
    char *path = lq_format("/dev/fd/%d", file);
    lq_error error = lq_read_tables((const char *[]){path, NULL}, false, take, context);
    free(path);
    close(file);
    return error;
}

static void expect_rows(const char *table, size_t size, const char *expected)
{
    char *rows = lq_format("%s", "");
    lq_error error = read_bytes(table, size, describe_row, &rows);
    if (error || strcmp(rows, expected) != 0)
        fail_msg("%s\ngives %s", table, error ? error->message : rows);
    free(rows);
}

static void saved_tables_read_as_the_clean_one(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "a\tb\n1\t0.5\n2\t-0.001\n",
        "a b\n1 0.5\n2 -0.001",
        "   a      b\n   1    0.5  \n   2 -0.001\n",
        "a,b\n1,0.5\n2,-0.001\n",
        "a, b\n1, 0.5\n2, -0.001\n",
        "a,b,\n1,0.5,\n2,-0.001,,\n",
        "a;b\n1;0,5\n2;-0,001\n",
        "a\tb\n1\t0,5\n2\t-0,001\n",
        "a b\n1 0,5\n2 -0,001\n",
        "a,b\n1,\"0,5\"\n2,\"-1,0E-3\"\n",
        "\"a\",\"b\"\n\"1\",\"0.5\"\n\"2\",\"-0.001\"\n",
        "'a' 'b'\n1 0.5\n2 -0.001\n",
        "a\tb\r\n1\t0.5\r\n2\t-0.001\r\n",
        "a\tb\r1\t0.5\r2\t-0.001\r",
        "\ufeffa,b\n1,0.5\n2,-0.001\n",
        "Run 7 at beta = 6.0\n\na b\n1 0.5\n2 -0.001\n",
        "My run\nbeta 6.0\na b\n1 0.5\n2 -0.001\n",
        "beta = 6.0\nkappa = 0.15\na,b\n1,0.5\n2,-0.001\n",
        "Results,,\nExported,2024,\n,,\na,b,\n1,0.5,\n,,\n2,-0.001,\n",
        "sep=;\na;b\n1;0.5\n2;-0.001\n",
        "# my run\na b\n# first half\n1 0.5 # a remark\n# second half\n2 -0.001\n# done\n",
        "# a b\n1.000000000000000000e+00 5.000000000000000000e-01\n2.0e+00 -1.0e-03\n",
        "# A title\n#a,b\n# made on 3 May\n1 0.5\n2 -0.001\n",
        "a b\n---- ----\n1 0.5\n2 -0.001\n",
        "a\tb\n[s]\t(m)\n1\t0.5\n2\t-0.001\n",
        "\n\na b\n\n1 0.5\n \t\n2 -0.001\n\n",
        "a b\n1.0D0 +.5d+00\n2. -1.0D-3\n",
        "a b\n1 0.5\n2 \u22120.001\n",
        "a\t\tb\n1\t\t0.5\n2\t-0.001\n",
        "a b\n1\t0.5\n2 -0.001\n",
        ",a,b\n0,1,0.5\n1,2,-0.001\n",
        "\"a\" \"b\"\n\"1\" 1 0.5\n\"2\" 2 -0.001\n",
        "a b\n1 0.5\na b\n2 -0.001\n",
        "a b\n1 0.5\na,b\n2,-0.001\n",
        "Run 1\na b\n1 0.5\nRun 2\na b\n2 -0.001\n",
        "# a b\n1 0.5\n# a b\n2 -0.001\n",
        "a,b\r\n1,0.5\r\n\ufeffa,b\r\n2,-0.001\r\n",
        HISTORY "a\tb\n1\t0.5\n# end\n" HISTORY "a\tb\n# end\n" HISTORY "a\tb\n2\t-0.001\n# end",
        "# lq-measure 0.1.0,\na,b\n1,0.5\n2,-0.001\n# end,\n",
        "\"# lq-measure 0.1.0\"\n\"a\",\"b\"\n1,0.5\n2,-0.001\n\"# end\"\n",
    };
    for (size_t i = 0; i < COUNT(tables); i++)
        expect_rows(tables[i], strlen(tables[i]), "a=1 b=0.5;a=2 b=-0.001;");
    static const char utf16[] = "\xff\xfe\xb2\x03\r\0\n\0"
                                "1\0\r\0\n\0";
    expect_rows(utf16, sizeof utf16 - 1, "\xce\xb2=1;");
}

static void damage_met_while_looking_ahead_is_named(void **state)
{
    (void)state;
    static const char cut_utf16[] = "\xfe\xff;\xdet\n\0\n^k\n";
    char *rows = lq_format("%s", "");
    lq_error error = read_bytes(cut_utf16, sizeof cut_utf16 - 1, describe_row, &rows);
    assert_true(error && strstr(error->message, "the UTF-16 text is damaged"));
    lq_error_free(error);
    free(rows);
}

static void headers_and_labels_are_found(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"1 2\n3 4\n", "column1=1 column2=2;column1=3 column2=4;"},
        {"A long title\n1,2.5\n", "column1=1 column2=2.5;"},
        {"0.5\n0.25\n", "column1=0.5;column1=0.25;"},
        {"plaq\n0,5\n0,25\n", "plaq=0.5;plaq=0.25;"},
        {"2pt\n0.5\n", "2pt=0.5;"},
        {"# plaq\n0,5\n", "plaq=0.5;"},
        {"mean plaquette\n0.5\n", "mean plaquette=0.5;"},
        {"My title\n# plaq\n0.5\n", "plaq=0.5;"},
        {"plaq\nNA\nn/a\n0.5\n", "plaq=nan;plaq=nan;plaq=0.5;"},
        {"```\na b\n1 2\n```\n", "a=1 b=2;"},
        {"a,b\n0,5\n", "a=0 b=5;"},
        {"top charge  energy\n1 2\n", "top charge=1 energy=2;"},
        {"config 0 1\n7 0.5 0.25\n", "config=7 0=0.5 1=0.25;"},
        {",0,1\n0,0.5,0.25\n", "0=0.5 1=0.25;"},
        {"a\tb\n1\tNA\n\t2\n#N/A\t3\n", "a=1 b=nan;a=nan b=2;a=nan b=3;"},
        {"name\tv\nx\t1\ny\tNA\n", "name=x v=1;name=y v=nan;"},
        {"name v\nx=1,y=2 3\n", "name=x=1,y=2 v=3;"},
        {"name\tv\nrun 1\t3\nname\tv\n\"#\"\"\"\t4\n", "name=run 1 v=3;name=#\" v=4;"},
        {"a b\n1 2\nb a\n3 4\n", "a=1 b=2;b=3 a=4;"},
        {"# a b\n1 2\n# b a\n3 4\n", "a=1 b=2;b=3 a=4;"},
        {"a\n1\n\nb c\n2 3\n", "a=1;b=2 c=3;"},
        {"# a\n1\n# b c\n2 3\n", "a=1;b=2 c=3;"},
        {"a;b\n1,234;1\n", "a=1.234 b=1;"},
        {"a\n0.1-101\n", "a=1e-102;"},
        {HISTORY "a\tb\n# end\n", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_rows(cases[i][0], strlen(cases[i][0]), cases[i][1]);
}

static void doubtful_tables_are_refused_by_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "no rows of numbers"},
        {"a b\n", "no rows of numbers"},
        {"a b\n1 2\n3\n4 5\n", "line 3: 1 cell, but the header in line 1 has 2"},
        {"a b\n1 2\n\n3 4 5\n", "line 4: 3 cells"},
        {"a b\n1 2\n3\na b\n4 5\n", "line 3: 1 cell"},
        {"a b c\n1 2\n3 4 5\n", "line 2: 2 cells, but the header in line 1 has 3"},
        {"name a b\nx 1 2\ny 1\nz 1 2\n", "line 3: 2 cells"},
        {"a b\n1 oops\n2 3\n", "line 2: b: 'oops' is not a number"},
        {"a b\noops 1\n2 3\n", "line 2: a: 'oops' is not a number"},
        {"a\n1\noops\n2\n", "line 3: 'oops' is not a row of numbers"},
        {"a b\n1 2\nTotal 2\n", "line 3: a: 'Total'"},
        {"a\n1\nNaN\n", "line 3: a: 'NaN' is not a finite number"},
        {"a\n#DIV/0!\n2\n", "line 2: a: '#DIV/0!'"},
        {"a\nabout 0.5\n2\n", "line 2: "},
        {"a\n\uff10.\uff15\n2\n", "line 2: a: '\uff10.\uff15' is not a number"},
        {"a\n0.5x\n2\n", "line 2: a: '0.5x' is not a number"},
        {"1'000\n2\n", "line 1: column1: '1'000' is not a number"},
        {"a\n-inf\n", "line 2: a: '-inf' is not a finite"},
        {"a\n1e999\n", "line 2: a: '1e999' is not a finite"},
        {"a b\n1 2\n#DIV/0! 2\n", "line 3: a: '#DIV/0!'"},
        {"0,5\n0,25\n", "line 1: '0,5' may be two numbers"},
        {"0,1\n0.5,0.25\n", "line 1: 0,1,... may be a row"},
        {"a\tb\n1,000\t0.5\n", "line 2: 0.5 has a point"},
        {"a\tb\n1,000\t5\n", "line 2: the comma in a number may be decimal"},
        {"a,b\n1,2\n3,\"4\n", "line 3: a quote is not closed"},
        {"# a b\n1 2\n# c d\n3 4\n", "line 3: '# c d' may be a remark"},
        {HISTORY, "line 1: the table that starts here has no '# end'"},
        {HISTORY "a\tb\n1\t2\n", "line 1: the table that starts here has no '# end'"},
        {HISTORY "a\tb\n1\t2\n3", "has no '# end'"},
        {HISTORY "a\tb\n1\t2\n" HISTORY "a\tb\n1\t2\n# end\n", "line 1: the table"},
        {HISTORY "a\tb\n1\t2\n3\t4." HISTORY "a\tb\n1\t2\n# end\n", "line 1: the table"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *rows = NULL;
        lq_error error = read_bytes(cases[i][0], strlen(cases[i][0]), describe_row, &rows);
        if (!error || !strstr(error->message, cases[i][1]))
            fail_msg("%s\ngives %s", cases[i][0], error ? error->message : rows);
        lq_error_free(error);
        free(rows);
    }
}

static lq_error expect_own_line_number(lq_row *row, void *context)
{
    double value;
    LQ_TRY(lq_row_number(row, 0, &value));
    assert_true(value == (double)row->line);
    ++*(int *)context;
    return NULL;
}

static void rows_survive_the_borders_of_blocks(void **state)
{
    (void)state;
    enum { ROWS = 200000 };
    char *table = malloc(16 * ROWS);
    for (int padding = 1; padding <= 8; padding++) {
        int size = sprintf(table, "%*s\r\n", padding, "a"), rows = 0;
        for (int i = 0; i < ROWS; i++)
            size += sprintf(table + size, "%06d\r\n", i + 2);
        assert_null(read_bytes(table, (size_t)size, expect_own_line_number, &rows));
        assert_int_equal(rows, ROWS);
    }
    free(table);
}

static void expect_as_strtod(char *text)
{
    double got = lq_read_cell((lq_cell){text, strlen(text)}).value, expected = strtod(text, NULL);
    if (got != expected || signbit(got) != signbit(expected))
        fail_msg("%s gives %.17g", text, got);
    char line[500];
    memset(line, '7', LQ_LINE_MARGIN);
    lq_cell cell = {line + LQ_LINE_MARGIN, strlen(text)};
    memcpy(cell.text, text, cell.length + 1);
    if (lq_read_decimals(&cell, (size_t[]){0}, 1, &got) &&
        (got != expected || signbit(got) != signbit(expected)))
        fail_msg("%s in a line gives %.17g", text, got);
}

static void numbers_round_as_strtod_does(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    char text[400];
    for (int i = 0; i < 200000; i++) {
        double value = (erand48(seed) - 0.5 + 1e-14 * erand48(seed)) * pow(10, i % 211 - 105);
        snprintf(text, sizeof text, i % 5 ? "%.*e" : "%.*f", i % 23, value);
        expect_as_strtod(text);
        snprintf(text, sizeof text, "%.*f", i % 25,
                 value / pow(10, i % 211 - 105) * pow(10, i % 13 - 8));
        expect_as_strtod(text);
        /* As near to halfway between two doubles as 19 digits come. */
        snprintf(text, sizeof text, "%.18Le", ((long double)value + nextafter(value, 0)) / 2);
        expect_as_strtod(text);
    }
    char hard[][40] = {"9007199254740993",
                       "1e23",
                       "4.9e-324",
                       "1.7976931348623157e308",
                       "-0",
                       "-0.0",
                       "0.18446744073709551616",
                       "1.8446744073709551616",
                       "0.99999999999999999",
                       "0e999",
                       "1e-99999999999",
                       "18446744073709551616"};
    for (size_t i = 0; i < COUNT(hard); i++)
        expect_as_strtod(hard[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_tables_read_as_the_clean_one),
        cmocka_unit_test(damage_met_while_looking_ahead_is_named),
        cmocka_unit_test(headers_and_labels_are_found),
        cmocka_unit_test(doubtful_tables_are_refused_by_line),
        cmocka_unit_test(rows_survive_the_borders_of_blocks),
        cmocka_unit_test(numbers_round_as_strtod_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
