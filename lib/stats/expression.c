#include "stats/expression.h"

#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 200 };

/* clang-format off */
#define FUNCTIONS(F) /* its name, itself, and its derivative at a, where its value is v */ \
    F(sqrt,  sqrt,  0.5 / v)                 F(abs,   fabs,  copysign(1, a))      \
    F(log,   log,   1 / a)                   F(log10, log10, M_LOG10E / a)        \
    F(exp,   exp,   v)                       F(ln,    log,   1 / a)               \
    F(sin,   sin,   cos(a))                  F(cos,   cos,   -sin(a))             \
    F(tan,   tan,   1 + v * v)               F(atan,  atan,  1 / (1 + a * a))     \
    F(asin,  asin,  1 / cos(v))              F(acos,  acos,  -1 / sin(v))         \
    F(sinh,  sinh,  cosh(a))                 F(cosh,  cosh,  sinh(a))             \
    F(tanh,  tanh,  1 / (cosh(a) * cosh(a))) F(atanh, atanh, 1 / (1 - a * a))     \
    F(asinh, asinh, 1 / cosh(v))             F(acosh, acosh, 1 / sinh(v))
/* clang-format on */

#define CODE(name, function, derivative) CALL_##name,
#define NAME(name, function, derivative) #name,
#define CASE(name, function, derivative)                                                           \
    case CALL_##name:                                                                              \
        v = function(a);                                                                           \
        op->by_left = (derivative);                                                                \
        break;

/* The functions come first. An operator's code is its character. */
enum { FUNCTIONS(CODE) NUMBER = 256, SYMBOL, NEGATE };

static const char *const function_names[] = {FUNCTIONS(NAME) NULL};
static const char *const moment_names[] = {"mean", "var", "binder", NULL};

typedef struct lq_operation {
    int code;
    size_t left, right; /* earlier operations; for SYMBOL, its place */
    double value, by_left, by_right, adjoint;
} operation;

typedef struct {
    const char *next;
    lq_expression *expression;
    int depth;
} parser;

static size_t last_operation(const parser *p)
{
    return p->expression->operation_count - 1;
}

static void emit(parser *p, operation op)
{
    lq_expression *e = p->expression;
    e->operations = lq_resize(e->operations, (e->operation_count + 1) * sizeof op);
    e->operations[e->operation_count++] = op;
}

static lq_symbol *emit_symbol(parser *p, lq_symbol_kind kind, char *name, bool has_argument)
{
    lq_expression *e = p->expression;
    size_t place = has_argument ? e->symbol_count : 0;
    while (place < e->symbol_count &&
           (e->symbols[place].kind != kind || e->symbols[place].argument ||
            strcmp(e->symbols[place].name, name) != 0))
        place++;
    if (place == e->symbol_count) {
        e->symbols = lq_resize(e->symbols, ++e->symbol_count * sizeof *e->symbols);
        e->symbols[place] = (lq_symbol){kind, lq_format("%s", name), NULL};
    }
    emit(p, (operation){SYMBOL, .left = place});
    return &e->symbols[place];
}

static char peek(parser *p)
{
    p->next += strspn(p->next, " \t\n");
    return *p->next;
}

static bool take(parser *p, const char *token)
{
    bool found = peek(p) && strncmp(p->next, token, strlen(token)) == 0;
    p->next += found ? strlen(token) : 0;
    return found;
}

static lq_error miss(parser *p, const char *what)
{
    return peek(p) ? lq_fail(LQ_USAGE, "expected %s at '%.20s'", what, p->next)
                   : lq_fail(LQ_USAGE, "expected %s at the end", what);
}

static lq_error parse_operators(parser *p, const char *const *levels);

static lq_error parse_sum(parser *p)
{
    return parse_operators(p, (const char *const[]){"+-", "*/", NULL});
}

static lq_error parse_to_bracket(parser *p)
{
    LQ_TRY(parse_sum(p));
    return take(p, ")") ? NULL : miss(p, "')'");
}

static lq_error parse_symbol(parser *p, lq_symbol_kind kind, char *name, bool has_argument)
{
    lq_symbol *symbol = emit_symbol(p, kind, name, has_argument);
    if (!has_argument)
        return NULL;
    parser inner = {p->next, symbol->argument = lq_new(sizeof *symbol->argument), p->depth};
    lq_error error = parse_to_bracket(&inner);
    p->next = inner.next;
    return error;
}

static lq_error parse_word(parser *p, char *word)
{
    int function = lq_find_name(function_names, word), moment = lq_find_name(moment_names, word);
    if (!take(p, "(")) {
        if (strcmp(word, "pi") != 0)
            return parse_symbol(p, LQ_SYMBOL_WORD, word, false);
        emit(p, (operation){NUMBER, .value = M_PI});
        return NULL;
    }
    if (moment >= 0)
        return parse_symbol(p, (lq_symbol_kind)moment, word, true);
    if (function < 0)
        return lq_fail(LQ_USAGE, "there is no function '%s'", word);
    LQ_TRY(parse_to_bracket(p));
    emit(p, (operation){function, .left = last_operation(p)});
    return NULL;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (c & 0x80);
}

static lq_error parse_atom(parser *p)
{
    if (take(p, "("))
        return parse_to_bracket(p);
    char *end;
    double number = strtod(p->next, &end);
    if (end > p->next && !isalpha((unsigned char)*p->next)) {
        emit(p, (operation){NUMBER, .value = number});
        p->next = end;
        return NULL;
    }
    bool braced = take(p, "{");
    const char *start = p->next;
    while (braced ? *p->next && *p->next != '}' : is_in_word(*p->next))
        p->next++;
    int length = (int)(p->next - start);
    if (length == 0)
        return miss(p, braced ? "a name" : "a number, a name or '('");
    if (braced && !take(p, "}"))
        return miss(p, "'}'");
    char *name = lq_format("%.*s", length, start);
    lq_error error =
        braced ? parse_symbol(p, LQ_SYMBOL_OBSERVABLE, name, take(p, "(")) : parse_word(p, name);
    free(name);
    return error;
}

/* Powers bind tighter than a sign before them, and to the right. */
static lq_error parse_factor(parser *p)
{
    if (++p->depth > MOST_DEPTH)
        return lq_fail(LQ_USAGE, "nested more than %d deep", MOST_DEPTH);
    if (take(p, "-")) {
        LQ_TRY(parse_factor(p));
        emit(p, (operation){NEGATE, .left = last_operation(p)});
    } else {
        LQ_TRY(take(p, "+") ? parse_factor(p) : parse_atom(p));
    }
    size_t base = last_operation(p);
    if (take(p, "^") || take(p, "**")) {
        LQ_TRY(parse_factor(p));
        emit(p, (operation){'^', .left = base, .right = last_operation(p)});
    }
    p->depth--;
    return NULL;
}

static lq_error parse_operators(parser *p, const char *const *levels)
{
    if (!*levels)
        return parse_factor(p);
    LQ_TRY(parse_operators(p, levels + 1));
    while (peek(p) && strchr(*levels, *p->next)) {
        operation op = {(unsigned char)*p->next++, .left = last_operation(p)};
        LQ_TRY(parse_operators(p, levels + 1));
        op.right = last_operation(p);
        emit(p, op);
    }
    return NULL;
}

lq_error lq_parse_expression(const char *text, lq_expression **expression)
{
    parser p = {text, lq_new(sizeof *p.expression), 0};
    lq_error error = parse_sum(&p);
    if (!error && peek(&p))
        error = miss(&p, "an operator");
    if (error)
        lq_free_expression(p.expression);
    *expression = error ? NULL : p.expression;
    return error;
}

void lq_free_expression(lq_expression *expression)
{
    if (!expression)
        return;
    for (size_t i = 0; i < expression->symbol_count; i++) {
        free(expression->symbols[i].name);
        lq_free_expression(expression->symbols[i].argument);
    }
    free(expression->symbols);
    free(expression->operations);
    free(expression);
}

static void set(operation *op, double value, double by_left, double by_right)
{
    op->value = value;
    op->by_left = by_left;
    op->by_right = by_right;
}

static void call(operation *op, double a)
{
    double v = NAN;
    switch (op->code) {
        FUNCTIONS(CASE)
    default:
        break;
    }
    op->value = v;
}

static void perform(operation *op, double a, double b)
{
    if (op->code == '+' || op->code == '-')
        set(op, op->code == '+' ? a + b : a - b, 1, op->code == '+' ? 1 : -1);
    else if (op->code == '*')
        set(op, a * b, b, a);
    else if (op->code == '/')
        set(op, a / b, 1 / b, -(a / b) / b);
    else if (op->code == '^')
        set(op, pow(a, b), b == 0 ? 0 : b * pow(a, b - 1), a == 0 ? 0 : pow(a, b) * log(a));
    else if (op->code == NEGATE)
        set(op, -a, -1, 0);
    else
        call(op, a);
}

double lq_evaluate(const void *expression, const double *input, double *slope)
{
    const lq_expression *e = expression;
    operation *ops = e->operations, *last = ops + e->operation_count - 1;
    for (operation *op = ops; op <= last; op++) {
        if (op->code == SYMBOL)
            op->value = input[op->left];
        else if (op->code != NUMBER)
            perform(op, ops[op->left].value, ops[op->right].value);
        op->adjoint = op == last;
    }
    memset(slope, 0, e->symbol_count * sizeof *slope);
    for (size_t i = e->operation_count; i-- > 0;) {
        if (ops[i].code == SYMBOL) {
            slope[ops[i].left] += ops[i].adjoint;
        } else if (ops[i].adjoint != 0) {
            ops[ops[i].left].adjoint += ops[i].by_left == 0 ? 0 : ops[i].adjoint * ops[i].by_left;
            ops[ops[i].right].adjoint +=
                ops[i].by_right == 0 ? 0 : ops[i].adjoint * ops[i].by_right;
        }
    }
    return last->value;
}

bool lq_is_linear(const lq_expression *expression, const bool *in_symbol)
{
    int *degree = lq_new(expression->operation_count * sizeof *degree), last = 0;
    for (size_t i = 0; i < expression->operation_count; i++) {
        operation op = expression->operations[i];
        bool is_leaf = op.code == NUMBER || op.code == SYMBOL;
        bool is_binary = op.code >= '*' && op.code <= '^';
        int a = is_leaf ? 0 : degree[op.left], b = is_binary ? degree[op.right] : 0;
        if (is_leaf)
            last = op.code == SYMBOL && in_symbol[op.left];
        else if (op.code == '+' || op.code == '-' || op.code == NEGATE)
            last = a > b ? a : b;
        else
            last = op.code == '*' || (op.code == '/' && b == 0) ? a + b : 2 * (a + b);
        degree[i] = last = last < 2 ? last : 2;
    }
    free(degree);
    return last < 2;
}
