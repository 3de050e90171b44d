#include "gauge/action_text.h"

#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char AXES[] = "xyzt", BLANKS[] = " \t\r";

static lq_error parse_coefficient(char *word, double *value)
{
    char *slash = strchr(word, '/');
    double divisor = 1;
    if (slash)
        *slash = '\0';
    bool good = lq_parse_real(word, value) && (!slash || lq_parse_real(slash + 1, &divisor));
    if (slash)
        *slash = '/';
    if (!good || !isfinite(*value /= divisor))
        return lq_fail(LQ_FAILURE, "the coefficient '%.40s' is not a number or a fraction", word);
    return NULL;
}

static lq_error parse_steps(char **rest, lq_path *path)
{
    for (const char *word; (word = strtok_r(NULL, BLANKS, rest));) {
        const char *letter = word + (*word == '+' || *word == '-');
        const char *axis =
            *letter && !letter[1] ? strchr(AXES, tolower((unsigned char)*letter)) : NULL;
        if (!axis)
            return lq_fail(LQ_FAILURE,
                           "'%.40s' names no direction; steps are x, y, z, t, -x, -y, -z, -t",
                           word);
        if (path->length == LQ_MAX_STEPS)
            return lq_fail(LQ_FAILURE, "a path may have at most %d steps", LQ_MAX_STEPS);
        path->steps[path->length++] = (uint8_t)(2 * (axis - AXES) + (*word == '-'));
    }
    return NULL;
}

static lq_error check_loop(const lq_path *path)
{
    int x[LQ_DIRECTIONS] = {0};
    if (path->length == 0)
        return lq_fail(LQ_FAILURE, "the coefficient has no path");
    for (int i = 0; i < path->length; i++)
        x[path->steps[i] / 2] += path->steps[i] % 2 ? -1 : 1;
    if (x[0] || x[1] || x[2] || x[3])
        return lq_fail(LQ_FAILURE, "the path does not close: it ends at (%d, %d, %d, %d)", x[0],
                       x[1], x[2], x[3]);
    for (int i = 0; i < path->length; i++)
        if ((path->steps[i] ^ 1) == path->steps[(i + 1) % path->length])
            return lq_fail(LQ_FAILURE, "the path goes back on its step %d", i + 1);
    return NULL;
}

static lq_error parse_line(char *line, lq_shapes *shapes)
{
    lq_path path = {0};
    char *rest, *coefficient = strtok_r(line, BLANKS, &rest);
    if (!coefficient)
        return NULL;
    LQ_TRY(parse_coefficient(coefficient, &path.coefficient));
    LQ_TRY(parse_steps(&rest, &path));
    LQ_TRY(check_loop(&path));
    path = lq_standard_shape(path);
    for (int i = 0; i < shapes->count; i++)
        if (shapes->shapes[i].length == path.length &&
            memcmp(shapes->shapes[i].steps, path.steps, path.length) == 0)
            return lq_fail(LQ_FAILURE,
                           "the path is an image of path %d, and images are added by themselves",
                           i + 1);
    if (shapes->count == LQ_MAX_SHAPES)
        return lq_fail(LQ_FAILURE, "an action may have at most %d paths", LQ_MAX_SHAPES);
    shapes->shapes[shapes->count++] = path;
    return NULL;
}

lq_error lq_parse_shapes(const char *text, lq_shapes *shapes)
{
    char *copy = lq_format("%s", text), *lines = copy;
    lq_error error = NULL;
    shapes->count = 0;
    for (int number = 1; !error && lines; number++) {
        char *line = strsep(&lines, "\n");
        line[strcspn(line, "#")] = '\0';
        while (!error && line)
            error = lq_error_at(parse_line(strsep(&line, ";"), shapes), "line %d", number);
    }
    free(copy);
    return error || shapes->count > 0 ? error : lq_fail(LQ_FAILURE, "there is no path");
}

char *lq_shapes_text(const lq_shapes *shapes)
{
    char *text = lq_format("%s", "");
    for (int i = 0; i < shapes->count; i++) {
        const lq_path *path = &shapes->shapes[i];
        lq_append(&text, "%s%s", i ? "; " : "", lq_real_text(path->coefficient).text);
        for (int k = 0; k < path->length; k++)
            lq_append(&text, " %s%c", path->steps[k] % 2 ? "-" : "", AXES[path->steps[k] / 2]);
    }
    return text;
}
