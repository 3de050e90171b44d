#include "tests/unit/io.h"

#include "core/conveyor.h"

#include <stdatomic.h>

enum { ITEMS = 2000, NEVER = ITEMS };

typedef struct {
    int fails_at[3]; /* in each stage */
    int taken, finished;
    atomic_int made;
    bool in_order;
} line;

typedef struct {
    int number, doubled;
    atomic_int *made;
} item;

static lq_error outcome(const line *all, int stage, const item *own)
{
    return own->number >= all->fails_at[stage] ? lq_fail(LQ_FAILURE, "<%d>", own->number) : NULL;
}

static lq_error take(void *state, void *memory, bool *is_last)
{
    line *all = state;
    item *own = memory;
    all->made += own->made == NULL;
    own->made = &all->made;
    own->number = all->taken++;
    *is_last = all->taken == ITEMS;
    return outcome(all, 0, own);
}

static lq_error work(void *state, void *memory)
{
    item *own = memory;
    if (own->number % 100 == 0)
        usleep(300); /* so that later items overtake it */
    own->doubled = 2 * own->number;
    return outcome(state, 1, own);
}

static lq_error finish(void *state, void *memory)
{
    line *all = state;
    const item *own = memory;
    LQ_TRY(outcome(all, 2, own));
    all->in_order &= own->doubled == 2 * all->finished++;
    return NULL;
}

static void release(void *memory)
{
    --*((item *)memory)->made;
}

static void items_finish_in_order_up_to_the_first_that_fails(void **state)
{
    (void)state;
    const lq_stages stages = {sizeof(item), take, work, finish, release};
    for (int threads = 1; threads <= 16; threads *= 2)
        for (int stage = 0; stage <= 3; stage++) {
            line all = {{NEVER, NEVER, NEVER}, .in_order = true};
            if (stage < 3)
                all.fails_at[stage] = 700;
            lq_error error = lq_convey(&stages, &all, threads);
            if (stage < 3)
                fails_with("<700>", error);
            else
                succeeds(error);
            assert_true(all.in_order && all.made == 0);
            assert_int_equal(all.finished, stage < 3 ? 700 : ITEMS);
            assert_in_range(all.taken, all.finished, all.finished + 4 * threads);
        }
}

int main(void)
{
    alarm(60);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_finish_in_order_up_to_the_first_that_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
