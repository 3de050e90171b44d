#include "stats/model.h"

#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Other roles are the places of parameters. */
enum { ROLE_X = -1, ROLE_PERIOD = -2 };

static lq_error assign_roles(lq_model *model)
{
    const lq_expression *e = model->expression;
    bool linear[LQ_MOST_PARAMETERS + 2] = {0};
    for (size_t i = 0; i < e->symbol_count; i++) {
        const char *name = e->symbols[i].name;
        if (e->symbols[i].kind != LQ_SYMBOL_WORD)
            return lq_fail(LQ_USAGE, "a model holds only x, T and parameters, not %s", name);
        if (strcmp(name, "x") == 0 || strcmp(name, "T") == 0) {
            model->roles[i] = *name == 'x' ? ROLE_X : ROLE_PERIOD;
            model->has_period |= *name == 'T';
            continue;
        }
        if (model->count == LQ_MOST_PARAMETERS)
            return lq_fail(LQ_USAGE, "more than %d parameters", LQ_MOST_PARAMETERS);
        model->names[model->count] = name;
        model->start[model->count] = NAN;
        model->roles[i] = (int)model->count++;
    }
    for (size_t i = 0; i < e->symbol_count; i++) {
        if (model->roles[i] < 0)
            continue;
        linear[i] = true;
        model->linear[model->roles[i]] = linear[i] = lq_is_linear(e, linear);
    }
    if (model->count > 1 && e->symbol_count == model->count + model->has_period)
        return lq_fail(LQ_USAGE, "it has no x; that is the variable, whatever the table calls it");
    return model->count > 0 ? NULL : lq_fail(LQ_USAGE, "the model has no parameter");
}

lq_error lq_parse_model(const char *text, lq_model *model)
{
    static const char *const names[] = {"cosh", "exp", "constant", "cornell", NULL};
    static const char *const texts[] = {"A*(exp(-m*x)+exp(-m*(T-x)))", "A*exp(-m*x)", "c",
                                        "V0-alpha/x+sigma*x"};
    int known = lq_find_name(names, text), choice;
    *model = (lq_model){.text = known < 0 ? text : texts[known]};
    LQ_TRY(lq_parse_expression(model->text, &model->expression));
    /* A longer word alone is a misspelt name, not a constant. */
    if (model->expression->operation_count == 1 && strlen(text) > 2)
        LQ_TRY(lq_parse_choice(names, text, &choice));
    return assign_roles(model);
}

void lq_clear_model(lq_model *model)
{
    lq_free_expression(model->expression);
    *model = (lq_model){0};
}

lq_error lq_parse_start(const char *text, lq_model *model)
{
    char *copy = lq_format("%s", text), *rest = copy;
    lq_error error = NULL;
    for (char *value; !error && (value = strsep(&rest, ","));) {
        int place;
        value += strspn(value, " ");
        const char *name = strsep(&value, "=");
        error = lq_parse_choice(model->names, name, &place);
        if (!error && (!value || !lq_parse_real(value, &model->start[place])))
            error = lq_fail(LQ_USAGE, "%s needs '=' and a number", name);
    }
    free(copy);
    return error;
}

double lq_model_at(const lq_model *model, double x, const double *parameters, double *slope)
{
    double input[LQ_MOST_PARAMETERS + 2] = {0}, by_symbol[LQ_MOST_PARAMETERS + 2];
    size_t count = model->expression->symbol_count;
    for (size_t i = 0; i < count; i++) {
        int role = model->roles[i];
        input[i] = role == ROLE_X ? x : role == ROLE_PERIOD ? model->period : parameters[role];
    }
    double value = lq_evaluate(model->expression, input, by_symbol);
    for (size_t i = 0; i < count; i++)
        if (model->roles[i] >= 0)
            slope[model->roles[i]] = by_symbol[i];
    return value;
}
