#include "core/text.h"
#include "stats/model.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The first symbol is a, the second b. */
static double evaluate(const char *text, double a, double b, double slope[2])
{
    lq_expression *expression;
    assert_null(lq_parse_expression(text, &expression));
    assert_in_range(expression->symbol_count, 0, 2);
    slope[0] = slope[1] = 0;
    double value = lq_evaluate(expression, (double[]){a, b}, slope);
    lq_free_expression(expression);
    return value;
}

static void values_and_derivatives_are_right(void **state)
{
    (void)state;
    const double a = 0.3, b = 1.7, h = 1e-6;
    const struct {
        const char *text;
        double value;
    } cases[] = {
        {"a - b - a / 2 / b", a - b - a / 2 / b},
        {"-a^2 + 2^-b", -a * a + pow(2, -b)},
        {"a ** b ^ 2 * +3", pow(a, b * b) * 3},
        {"(-a)^3*(b+1e-1)", -a * a * a * (b + 0.1)},
        {"{pion[mu=0.01]} * pi * {pion[mu=0.01]}", a * M_PI * a},
        {"sqrt(a) + abs(-b)", sqrt(a) + b},
        {"log(a) * ln(b) + log10(b) / exp(a)", log(a) * log(b) + log10(b) / exp(a)},
        {"sin(a) * cos(b) + tan(a)", sin(a) * cos(b) + tan(a)},
        {"asin(a) / acos(a) + atan(b)", asin(a) / acos(a) + atan(b)},
        {"sinh(a) * cosh(b) + tanh(b)", sinh(a) * cosh(b) + tanh(b)},
        {"atanh(a) + asinh(b) * acosh(b)", atanh(a) + asinh(b) * acosh(b)},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *text = cases[i].text;
        double slope[2], unused[2], value = evaluate(text, a, b, slope);
        double by_a = evaluate(text, a + h, b, unused) - evaluate(text, a - h, b, unused);
        double by_b = evaluate(text, a, b + h, unused) - evaluate(text, a, b - h, unused);
        if (!(fabs(value - cases[i].value) < 1e-14 && fabs(slope[0] - by_a / (2 * h)) < 1e-8 &&
              fabs(slope[1] - by_b / (2 * h)) < 1e-8))
            fail_msg("%s gives %g with slopes %g and %g", text, value, slope[0], slope[1]);
    }
}

static void mistakes_are_shown(void **state)
{
    (void)state;
    char deep[1000] = {0};
    memset(deep, '(', sizeof deep - 1);
    const char *const cases[][2] = {
        {"", "expected a number, a name or '(' at the end"},
        {"a + * b", "at '* b'"},
        {"2 a", "expected an operator at 'a'"},
        {"(a", "expected ')' at the end"},
        {"{a", "expected '}'"},
        {"{}", "expected a name"},
        {"var({a}(3)", "expected ')'"},
        {"sine(a)", "no function 'sine'"},
        {deep, "nested more than"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        lq_expression *expression;
        lq_error error = lq_parse_expression(cases[i][0], &expression);
        if (!error || !strstr(error->message, cases[i][1]))
            fail_msg("%s gives %s", cases[i][0], error ? error->message : "no error");
        lq_error_free(error);
    }
}

static void linear_parameters_are_recognised(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"cosh", "A"},         {"cornell", "V0alphasigma"},
        {"a*b*x+c", "ac"},     {"-(a+b*x)/(1+c*x)", "ab"},
        {"x^p*a+sin(q)", "a"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        lq_model model;
        assert_null(lq_parse_model(cases[i][0], &model));
        char *linear = lq_format("%s", "");
        for (size_t j = 0; j < model.count; j++)
            lq_append(&linear, "%s", model.linear[j] ? model.names[j] : "");
        assert_string_equal(linear, cases[i][1]);
        free(linear);
        lq_clear_model(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_derivatives_are_right),
        cmocka_unit_test(mistakes_are_shown),
        cmocka_unit_test(linear_parameters_are_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
