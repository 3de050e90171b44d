/* Arithmetic expressions, with exact derivatives by their symbols. lq-stat(1) has the syntax. */
#ifndef LQ_STATS_EXPRESSION_H
#define LQ_STATS_EXPRESSION_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    LQ_SYMBOL_MEAN, /* mean(argument), and likewise the next two */
    LQ_SYMBOL_VAR,
    LQ_SYMBOL_BINDER,
    LQ_SYMBOL_WORD,      /* name */
    LQ_SYMBOL_OBSERVABLE /* {name} or {name}(argument) */
} lq_symbol_kind;

typedef struct lq_expression lq_expression;

typedef struct {
    lq_symbol_kind kind;
    char *name;
    lq_expression *argument; /* or NULL */
} lq_symbol;

struct lq_expression {
    lq_symbol *symbols; /* in order of appearance; one without an argument is listed once */
    size_t symbol_count;
    struct lq_operation *operations; /* private */
    size_t operation_count;
};

/* A failure is a usage error that shows where the text went wrong. */
LQ_CHECKED lq_error lq_parse_expression(const char *text, lq_expression **expression);
void lq_free_expression(lq_expression *expression);

/* An lq_function of the values of the symbols. It keeps its working in the expression. */
double lq_evaluate(const void *expression, const double *input, double *slope);

/* True if, by its form, it is of at most first degree in the marked symbols together. */
bool lq_is_linear(const lq_expression *expression, const bool *in_symbol);

#endif
