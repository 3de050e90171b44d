/* A function of x with parameters: every word of an expression but x and the period T. */
#ifndef LQ_STATS_MODEL_H
#define LQ_STATS_MODEL_H

#include "stats/expression.h"

enum { LQ_MOST_PARAMETERS = 32 };

typedef struct {
    const char *text;
    size_t count;
    const char *names[LQ_MOST_PARAMETERS + 1]; /* NULL-terminated */
    bool linear[LQ_MOST_PARAMETERS];           /* the model is linear in these together */
    double start[LQ_MOST_PARAMETERS];          /* NaN for a fit to find */
    bool has_period;
    double period;
    lq_expression *expression;
    int roles[LQ_MOST_PARAMETERS + 2]; /* private */
} lq_model;

/* `text` is cosh, exp, constant, cornell or an expression, and must outlive the model. Clear the
 * model also after an error. */
LQ_CHECKED lq_error lq_parse_model(const char *text, lq_model *model);
void lq_clear_model(lq_model *model);

/* Reads starting values, NAME=VALUE,... */
LQ_CHECKED lq_error lq_parse_start(const char *text, lq_model *model);

/* `slope` gets the derivative by each parameter. */
double lq_model_at(const lq_model *model, double x, const double *parameters, double *slope);

#endif
