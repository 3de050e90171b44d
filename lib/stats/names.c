#include "stats/names.h"

#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

char *lq_base_of(const char *name)
{
    return lq_format("%.*s", (int)strcspn(name, "["), name);
}

bool lq_has_base(const char *name, const char *base)
{
    return strcspn(name, "[") == strlen(base) && strncmp(name, base, strlen(base)) == 0;
}

char *lq_copy_piece(lq_piece piece)
{
    return lq_allocated(strndup(piece.text, (size_t)piece.length));
}

static bool same_pieces(lq_piece a, lq_piece b)
{
    return a.length == b.length && memcmp(a.text, b.text, (size_t)a.length) == 0;
}

static lq_piece whole(const char *text)
{
    return (lq_piece){text, (int)strlen(text)};
}

static lq_piece trimmed(const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    return (lq_piece){start, (int)(end - start)};
}

lq_pair_walk lq_walk_pairs(const char *name)
{
    name = name ? name : "";
    const char *open = strchr(name, '[');
    if (open)
        return (lq_pair_walk){.next = open + 1, .end = strchrnul(open, ']')};
    return (lq_pair_walk){.next = name, .end = strchr(name, '=') ? name + strlen(name) : name};
}

bool lq_next_pair(lq_pair_walk *pair)
{
    while (pair->next < pair->end) {
        const char *start = pair->next, *comma = strchrnul(start, ',');
        const char *stop = comma < pair->end ? comma : pair->end;
        const char *equals = memchr(start, '=', (size_t)(stop - start));
        pair->key = trimmed(start, equals ? equals : stop);
        pair->value = equals ? trimmed(equals + 1, stop) : (lq_piece){0};
        pair->next = stop + (stop < pair->end);
        if (equals || pair->key.length > 0)
            return true;
    }
    return false;
}

double lq_number_of_pair(const lq_pair_walk *pair)
{
    if (pair->value.length == 0)
        return NAN;
    char *end;
    double number = strtod(pair->value.text, &end);
    return end == pair->value.text + pair->value.length && isfinite(number) ? number : NAN;
}

static bool has_key(const lq_pair_walk *pair, lq_piece key)
{
    return pair->value.text && same_pieces(pair->key, key);
}

static bool find_pair(const char *name, lq_piece key, lq_pair_walk *pair)
{
    for (*pair = lq_walk_pairs(name); lq_next_pair(pair);)
        if (has_key(pair, key))
            return true;
    return false;
}

char *lq_pairs_of(const char *name, const char *key)
{
    char *kept = lq_new(name ? strlen(name) + 1 : 1), *end = kept;
    for (lq_pair_walk pair = lq_walk_pairs(name); lq_next_pair(&pair);) {
        if (key && has_key(&pair, whole(key)))
            continue;
        lq_piece last = pair.value.text ? pair.value : pair.key;
        if (end > kept)
            *end++ = ',';
        end = mempcpy(end, pair.key.text, (size_t)(last.text + last.length - pair.key.text));
    }
    return kept;
}

char *lq_text_of_key(const char *name, const char *key)
{
    lq_pair_walk pair;
    return find_pair(name, whole(key), &pair) ? lq_copy_piece(pair.value) : NULL;
}

double lq_number_of_key(const char *name, const char *key)
{
    lq_pair_walk pair;
    return find_pair(name, whole(key), &pair) ? lq_number_of_pair(&pair) : NAN;
}

char *lq_join_name(const char *base, const char *first, const char *second)
{
    if (!*first && !*second)
        return lq_format("%s", base);
    return lq_format("%s[%s%s%s]", base, first, *first && *second ? "," : "", second);
}

char *lq_name_without(const char *name, const char *key)
{
    char *base = lq_base_of(name), *pairs = lq_pairs_of(name, key);
    char *shorter = lq_join_name(base, strchr(name, '[') ? pairs : "", "");
    free(base);
    free(pairs);
    return shorter;
}

char *lq_name_derived_from(const char *base, const char *name)
{
    char *of = lq_format("of=%.*s", (int)strcspn(name, "["), name),
         *pairs = lq_pairs_of(name, NULL);
    char *derived = lq_join_name(base, of, pairs);
    free(pairs);
    free(of);
    return derived;
}

bool lq_split_numbered(const char *name, size_t *stem_length, double *number)
{
    size_t length = strlen(name), stem = length;
    while (stem > 0 && isdigit((unsigned char)name[stem - 1]))
        stem--;
    *number = strtod(name + stem, NULL);
    *stem_length = stem - (stem > 0 && name[stem - 1] == '_');
    return stem < length && (stem == 0 || !strchr(".-", name[stem - 1]));
}

/* 4x4x4x4 for the side 4. */
static bool is_hypercube(lq_piece value, lq_piece side)
{
    bool same = value.length == 4 * side.length + 3;
    for (int start = 0; same && start < value.length; start += side.length + 1)
        same = same_pieces((lq_piece){value.text + start, side.length}, side) &&
               (start == 0 || value.text[start - 1] == 'x');
    return same;
}

static bool has_pair(const char *name, const lq_pair_walk *wanted)
{
    lq_pair_walk own;
    return wanted->value.text && find_pair(name, wanted->key, &own) &&
           (same_pieces(own.value, wanted->value) || is_hypercube(own.value, wanted->value) ||
            lq_number_of_pair(&own) == lq_number_of_pair(wanted));
}

static bool is_curve_of(const char *name, const char *typed)
{
    lq_pair_walk momentum;
    if (!find_pair(name, whole(LQ_MOMENTUM_KEY), &momentum))
        return false;
    char *curve = lq_name_without(name, LQ_MOMENTUM_KEY);
    bool same = strcmp(curve, typed) == 0;
    free(curve);
    return same;
}

lq_match lq_match_name(const char *name, const char *typed)
{
    if (strcmp(name, typed) == 0 || is_curve_of(name, typed))
        return LQ_SAME_NAME;
    bool only_pairs = !strchr(typed, '[') && strchr(typed, '=');
    size_t base = strcspn(name, "["), part = only_pairs ? 0 : strcspn(typed, "[");
    if (!memmem(name, base, typed, part))
        return LQ_NO_MATCH;
    for (lq_pair_walk pair = lq_walk_pairs(typed); lq_next_pair(&pair);)
        if (!has_pair(name, &pair))
            return LQ_NO_MATCH;
    return base == part ? LQ_SAME_BASE : LQ_PART_OF_BASE;
}

static void append_option(char **name, const char *history, const char *key, const char *option)
{
    const char *value = history ? strstr(history, option) : NULL;
    if (!value)
        return;
    value += strlen(option);
    const char *end = strstr(value, " --");
    lq_append(name, "%s%s=%.*s", **name ? "," : "", key,
              (int)(end ? (size_t)(end - value) : strlen(value)), value);
}

char *lq_annealed_model(const char *history)
{
    char *model = lq_format("%s", "");
    append_option(&model, history, "L", " --lattice ");
    append_option(&model, history, "dimensions", " --dimensions ");
    append_option(&model, history, "couplings", " --couplings ");
    return model;
}
