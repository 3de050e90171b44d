#include "core/option.h"

#include "core/memory.h"
#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static lq_error check_range(const lq_option *option, const char *argument, double value)
{
    if (option->positive && value <= 0)
        return lq_fail(LQ_USAGE, "%s is not above 0", argument);
    if (!option->any_sign && value < option->min)
        return lq_fail(LQ_USAGE, "%s is below the least value, %.15g", argument, option->min);
    if (option->max != 0 && value > option->max)
        return lq_fail(LQ_USAGE, "%s is above the greatest value, %.15g", argument, option->max);
    return NULL;
}

static void add_to_list(const char ***list, const char *argument)
{
    size_t length = 0;
    while (*list && (*list)[length])
        length++;
    *list = lq_resize(*list, (length + 2) * sizeof **list);
    (*list)[length] = argument;
    (*list)[length + 1] = NULL;
}

static lq_error store(const lq_option *option, const char *argument)
{
    if (option->flag) {
        *option->flag = true;
    } else if (*argument == '\0') {
        return lq_fail(LQ_USAGE, "the value is empty");
    } else if (option->text) {
        *option->text = argument;
    } else if (option->list) {
        add_to_list(option->list, argument);
    } else if (option->count) {
        if (!lq_parse_unsigned(argument, option->count))
            return lq_fail(LQ_USAGE, "'%s' is not a whole number from 0 to 2^64 - 1", argument);
        return check_range(option, argument, (double)*option->count);
    } else if (option->real) {
        if (!lq_parse_real(argument, option->real))
            return lq_fail(LQ_USAGE, "'%s' is not a finite number", argument);
        *option->real += 0.0; /* -0 becomes 0 */
        return check_range(option, argument, *option->real);
    } else {
        return lq_parse_choice(option->choices, argument, option->choice);
    }
    return NULL;
}

lq_error lq_option_parse(lq_option *option, const char *argument)
{
    option->given = true;
    return lq_error_at(store(option, argument), "--%s", option->name);
}

static void append_value(char **line, const char *name, const char *value)
{
    const char *safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=_";
    if (value[strspn(value, safe)] == '\0') {
        lq_append(line, " --%s %s", name, value);
        return;
    }
    lq_append(line, " --%s '", name);
    for (const char *quote; (quote = strchr(value, '\'')); value = quote + 1)
        lq_append(line, "%.*s'\\''", (int)(quote - value), value);
    lq_append(line, "%s'", value);
}

void lq_option_append(const lq_option *option, char **line)
{
    if (option->flag && *option->flag)
        lq_append(line, " --%s", option->name);
    if (option->text && *option->text)
        append_value(line, option->name, *option->text);
    for (const char **item = option->list ? *option->list : NULL; item && *item; item++)
        append_value(line, option->name, *item);
    if (option->count)
        lq_append(line, " --%s %" PRIu64, option->name, *option->count);
    if (option->real && !isnan(*option->real))
        append_value(line, option->name, lq_real_text(*option->real).text);
    if (option->choice && *option->choice >= 0)
        append_value(line, option->name, option->choices[*option->choice]);
}
