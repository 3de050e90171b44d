/* What a cell holds. For tables, and for matrices as text. */
#ifndef LQ_TABLE_NUMBER_H
#define LQ_TABLE_NUMBER_H

#include "table/reader.h"

typedef enum { LQ_CELL_NUMBER, LQ_CELL_NOT_FINITE, LQ_CELL_MISSING, LQ_CELL_WORD } lq_cell_kind;

typedef struct {
    double value; /* rounded as by strtod */
    lq_cell_kind kind;
    char decimal_mark; /* '.', ',' or 0 */
} lq_cell_value;

/* The cell need not be NUL-terminated. */
lq_cell_value lq_read_cell(lq_cell cell);

/* The same, with few branches, for the chosen cells of a line of the file, as long as they are
 * just [-]DIGITS.DIGITS. Returns how many were. */
size_t lq_read_decimals(const lq_cell *cells, const size_t *chosen, size_t count, double *values);

/* True for 1,234, whose comma may as well separate thousands. */
bool lq_may_group_thousands(lq_cell cell);

/* True for a word that starts as a number and has a decimal mark or no letter: 0.5x, 1'000 or
 * digits of full width, but not 2pt. */
bool lq_is_misspelt_number(lq_cell cell);

/* True if the text starts with a spreadsheet's #N/A, #DIV/0! or the like. */
bool lq_is_spreadsheet_error(const char *text);

#endif
