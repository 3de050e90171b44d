#include "gauge/colouring.h"

enum { MOST_COLOURS = 24 };

/* Whether a staple holds a link in direction mu of the colour of the link that it closes. */
static bool clashes(const lq_path *staple, int mu, const lq_colouring *c)
{
    uint32_t colour = c->weights[mu];
    for (int i = 0; i < staple->length; i++) {
        int nu = staple->steps[i] / 2;
        bool back = staple->steps[i] % 2;
        uint32_t next =
            (colour + (back ? c->colours - c->weights[nu] : c->weights[nu])) % c->colours;
        if (nu == mu && (back ? next : colour) == 0)
            return true;
        colour = next;
    }
    return false;
}

/* Counts through the weights that are periodic on the lattice. False at the end. */
static bool next_weights(lq_extents extents, lq_colouring *c)
{
    for (int nu = 0; nu < LQ_DIRECTIONS; c->weights[nu++] = 0)
        while (++c->weights[nu] < c->colours)
            if (c->weights[nu] * extents.length[nu] % c->colours == 0)
                return true;
    return false;
}

static bool find_colouring(const lq_action *action, lq_extents extents, int mu, lq_colouring *c)
{
    int count = action->table.staple_count;
    const lq_path *staples = action->paths + action->table.loop_count + mu * count;
    for (*c = (lq_colouring){.colours = 2}; c->colours <= MOST_COLOURS; c->colours++)
        while (next_weights(extents, c)) {
            int i = 0;
            while (i < count && !clashes(&staples[i], mu, c))
                i++;
            if (i == count)
                return true;
        }
    return false;
}

lq_error lq_find_colourings(const lq_action *action, lq_extents extents,
                            lq_colouring colourings[LQ_DIRECTIONS])
{
    bool found = true;
    for (int mu = 0; found && mu < LQ_DIRECTIONS; mu++)
        found = find_colouring(action, extents, mu, &colourings[mu]);
    if (found)
        return NULL;
    for (uint32_t length = 2; length <= MOST_COLOURS; length += 2)
        if (find_colouring(action, (lq_extents){{length, length, length, length}}, 0, colourings))
            return lq_fail(LQ_USAGE,
                           "the heat bath cannot colour a %s lattice for this action; extents that "
                           "are all multiples of %u work, and so does --algorithm hmc",
                           lq_extents_text(extents).text, length);
    return lq_fail(LQ_USAGE, "the heat bath cannot update this action, whose loops are too long or "
                             "hold a link twice; use --algorithm hmc");
}
