#include "gauge/momenta.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { ALL, CYLINDER, DIAGONAL, AXIS, SINGLE } family;
static const char *const family_names[] = {"all", "cylinder", "diagonal", "axis", NULL};

/* One item of the list that the user wrote. */
typedef struct {
    family family;
    uint64_t steps;            /* the most that a family's members may have */
    uint64_t n[LQ_DIRECTIONS]; /* of a single momentum, without the signs */
} choice;

static bool parse_choice(char *text, choice *c)
{
    char *words[LQ_DIRECTIONS] = {0};
    int count = 0;
    for (text += strspn(text, " "); text && count < LQ_DIRECTIONS; count++)
        words[count] = strsep(&text, ":");
    int name = lq_find_name(family_names, words[0]);
    *c = (choice){.family = name < 0 ? SINGLE : (family)name, .steps = UINT64_MAX};
    if (name >= 0)
        return count == 1 || (count == 2 && lq_parse_unsigned(words[1], &c->steps));
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        if (!words[mu] || !lq_parse_unsigned(words[mu] + (words[mu][0] == '-'), &c->n[mu]))
            return false;
    return !text;
}

/* The choices are the caller's to free. */
static lq_error parse_choices(const char *text, choice **choices, size_t *count)
{
    char *copy = lq_format("%s", text), *rest = copy;
    lq_error error = NULL;
    *choices = lq_new((strlen(text) / 2 + 1) * sizeof **choices);
    for (*count = 0; !error && rest; ++*count) {
        char *item = strsep(&rest, ",");
        int length = (int)strlen(item);
        if (!parse_choice(item, &(*choices)[*count]))
            error = lq_fail(LQ_USAGE, "'%.*s' is not all, cylinder, diagonal, axis or NX:NY:NZ:NT",
                            length, text + (item - copy));
    }
    free(copy);
    return error;
}

lq_error lq_check_momenta(const char *text)
{
    choice *choices;
    size_t count;
    lq_error error = parse_choices(text, &choices, &count);
    free(choices);
    return error;
}

static bool same(lq_momentum p, lq_momentum q)
{
    return memcmp(&p, &q, sizeof p) == 0;
}

/* Of its class: no n is above L / 2, and n falls along axes of equal length. */
static lq_momentum representative(const lq_momenta *momenta, lq_momentum p)
{
    const uint32_t *length = momenta->extents.length;
    for (int mu = 0; mu < momenta->directions; mu++)
        p.n[mu] = 2 * p.n[mu] > length[mu] ? length[mu] - p.n[mu] : p.n[mu];
    for (int mu = 0; mu < momenta->directions; mu++)
        for (int nu = mu + 1; nu < momenta->directions; nu++)
            if (length[nu] == length[mu] && p.n[nu] > p.n[mu]) {
                uint32_t larger = p.n[nu];
                p.n[nu] = p.n[mu];
                p.n[mu] = larger;
            }
    return p;
}

static lq_error settle_single(const lq_momenta *momenta, choice *c)
{
    lq_momentum p;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        if (c->n[mu] >= momenta->extents.length[mu])
            return lq_fail(LQ_USAGE, "a momentum lies outside the %s lattice",
                           lq_extents_text(momenta->extents).text);
        if (c->n[mu] > 0 && mu >= momenta->directions)
            return lq_fail(LQ_USAGE,
                           "in Coulomb gauge, propagators are at equal time: NT must be 0");
        p.n[mu] = (uint32_t)c->n[mu];
    }
    p = representative(momenta, p);
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        c->n[mu] = p.n[mu];
    return NULL;
}

static bool is_chosen(const lq_momenta *momenta, const choice *c, lq_momentum p)
{
    const uint32_t *length = momenta->extents.length;
    int shortest = 0, axes = 0;
    for (int mu = 0; mu < momenta->directions; mu++)
        shortest = length[mu] < length[shortest] ? mu : shortest;
    /* q is p in units of the shortest axis's lowest momentum. */
    double sum = 0, squares = 0, largest = 0;
    bool diagonal = true, equal = true;
    for (int mu = 0; mu < momenta->directions; mu++) {
        double ratio = (double)length[mu] / length[shortest], q = p.n[mu] / ratio;
        sum += q;
        squares += q * q;
        largest = fmax(largest, p.n[mu]);
        axes += p.n[mu] > 0;
        diagonal &= p.n[mu] == round(p.n[shortest] * ratio);
        equal &= p.n[mu] == c->n[mu];
    }
    bool in_cylinder = squares - sum * sum / momenta->directions <= 1 + 1e-9;
    bool member[] = {[ALL] = true,
                     [CYLINDER] = in_cylinder,
                     [DIAGONAL] = diagonal,
                     [AXIS] = axes <= 1,
                     [SINGLE] = equal};
    return member[c->family] &&
           (c->family == DIAGONAL ? p.n[shortest] : largest) <= (double)c->steps;
}

/* Counts through 0 <= n <= L / 2. False at the end. */
static bool advance(const lq_momenta *momenta, lq_momentum *p)
{
    for (int mu = 0; mu < momenta->directions; p->n[mu++] = 0)
        if (++p->n[mu] <= momenta->extents.length[mu] / 2)
            return true;
    return false;
}

static int by_size(const void *a, const void *b, void *extents)
{
    const lq_momentum *p = a, *q = b;
    double difference = lq_momentum_squared(*(lq_extents *)extents, *p) -
                        lq_momentum_squared(*(lq_extents *)extents, *q);
    for (int mu = 0; mu < LQ_DIRECTIONS && difference == 0; mu++)
        difference = (double)q->n[mu] - p->n[mu];
    return (difference > 0) - (difference < 0);
}

static void collect(const choice *choices, size_t count, bool with_zero, lq_momenta *momenta)
{
    lq_momentum p = {0};
    for (bool more = with_zero || advance(momenta, &p); more; more = advance(momenta, &p)) {
        bool chosen = false, stands_for_class = same(p, representative(momenta, p));
        for (size_t i = 0; stands_for_class && !chosen && i < count; i++)
            chosen = is_chosen(momenta, &choices[i], p);
        if (!chosen)
            continue;
        if ((momenta->count & (momenta->count - 1)) == 0)
            momenta->items = lq_resize(momenta->items, (2 * momenta->count + 1) * sizeof p);
        momenta->items[momenta->count++] = p;
    }
}

lq_error lq_choose_momenta(const char *text, bool with_zero, lq_momenta *momenta)
{
    choice *choices;
    size_t count;
    momenta->items = NULL;
    momenta->count = 0;
    lq_error error = parse_choices(text, &choices, &count);
    for (size_t i = 0; !error && i < count; i++)
        error = settle_single(momenta, &choices[i]);
    if (!error)
        collect(choices, count, with_zero, momenta);
    free(choices);
    LQ_TRY(error);
    if (momenta->count == 0)
        return lq_fail(LQ_USAGE, "the ghost propagator is not defined at p = 0");
    qsort_r(momenta->items, momenta->count, sizeof *momenta->items, by_size, &momenta->extents);
    return NULL;
}

static lq_momentum with_signs(const lq_momenta *momenta, lq_momentum p, int negated)
{
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        if (negated >> mu & 1 && p.n[mu] > 0)
            p.n[mu] = momenta->extents.length[mu] - p.n[mu];
    return p;
}

static bool holds(const lq_momentum *list, int count, lq_momentum p)
{
    for (int i = 0; i < count; i++)
        if (same(list[i], p))
            return true;
    return false;
}

/* The closure of p under the generators of the group: the exchanges, and the reflections. */
int lq_equivalent_momenta(const lq_momenta *momenta, lq_momentum p, bool up_to_sign,
                          lq_momentum equivalents[LQ_MAX_EQUIVALENTS])
{
    const uint32_t *length = momenta->extents.length;
    int count = 0;
    equivalents[count++] = p;
    for (int i = 0; i < count; i++)
        for (int mu = 0; mu < momenta->directions; mu++)
            for (int nu = 0; nu <= mu; nu++) {
                lq_momentum q = equivalents[i];
                q.n[mu] = equivalents[i].n[nu];
                q.n[nu] = equivalents[i].n[mu];
                q = mu == nu ? with_signs(momenta, q, 1 << mu) : q;
                if (length[mu] == length[nu] && !holds(equivalents, count, q) &&
                    !(up_to_sign && holds(equivalents, count, with_signs(momenta, q, ~0))))
                    equivalents[count++] = q;
            }
    return count;
}

double lq_momentum_squared(lq_extents extents, lq_momentum p)
{
    double sum = 0;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        sum += pow(2 * sin(M_PI * p.n[mu] / extents.length[mu]), 2);
    return sum;
}
