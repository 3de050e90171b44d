#include "core/conveyor.h"

#include "core/memory.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>

/* Enough for the others to go on while one thread waits for a new huge page. */
enum { SPARES_PER_THREAD = 3, MOST_SPARES = 24 };

typedef struct tray {
    struct tray *next;
    bool ready;
    lq_error error;
    alignas(max_align_t) char item[];
} tray;

typedef struct {
    const lq_stages *stages;
    void *state;
    pthread_mutex_t turn; /* at taking */
    lq_error error;       /* belongs to the thread that is finishing */

    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t changed;
    tray *oldest, *newest;
    tray *idle; /* a stack, so that the next item gets memory that is still in the cache */
    int unmade;
    bool closed, finishing;
} conveyor;

/* NULL if nothing more is to be taken. */
static tray *enqueue(conveyor *belt)
{
    while (!belt->closed && !belt->idle && belt->unmade == 0)
        pthread_cond_wait(&belt->changed, &belt->lock);
    if (belt->closed)
        return NULL;
    tray *own = belt->idle ? belt->idle : lq_new(sizeof *own + belt->stages->item_size);
    belt->unmade -= !belt->idle;
    belt->idle = own->next;
    own->next = NULL;
    own->ready = false;
    *(belt->oldest ? &belt->newest->next : &belt->oldest) = own;
    return belt->newest = own;
}

static tray *take(conveyor *belt)
{
    bool is_last = false;
    pthread_mutex_lock(&belt->turn);
    pthread_mutex_lock(&belt->lock);
    tray *own = enqueue(belt);
    pthread_mutex_unlock(&belt->lock);
    if (own && ((own->error = belt->stages->take(belt->state, own->item, &is_last)) || is_last)) {
        pthread_mutex_lock(&belt->lock);
        belt->closed = true;
        pthread_mutex_unlock(&belt->lock);
    }
    pthread_mutex_unlock(&belt->turn);
    return own;
}

static void finish_ready(conveyor *belt)
{
    belt->finishing = true;
    for (tray *done; (done = belt->oldest) && done->ready;) {
        belt->oldest = done->next;
        pthread_mutex_unlock(&belt->lock);
        belt->error = lq_first_error(belt->error, done->error);
        if (!belt->error)
            belt->error = belt->stages->finish(belt->state, done->item);
        pthread_mutex_lock(&belt->lock);
        belt->closed |= belt->error != NULL;
        done->next = belt->idle;
        belt->idle = done;
        pthread_cond_signal(&belt->changed);
    }
    belt->finishing = false;
}

static void serve(conveyor *belt)
{
    for (tray *own; (own = take(belt));) {
        if (!own->error)
            own->error = belt->stages->work(belt->state, own->item);
        pthread_mutex_lock(&belt->lock);
        own->ready = true;
        if (!belt->finishing)
            finish_ready(belt);
        pthread_mutex_unlock(&belt->lock);
    }
}

lq_error lq_convey(const lq_stages *stages, void *state, int threads)
{
    int spares = SPARES_PER_THREAD * threads;
    conveyor belt = {.stages = stages,
                     .state = state,
                     .turn = PTHREAD_MUTEX_INITIALIZER,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER,
                     .unmade = threads + (spares < MOST_SPARES ? spares : MOST_SPARES)};
#pragma omp parallel num_threads(threads)
    serve(&belt);
    for (tray *gone; (gone = belt.idle); free(gone)) {
        belt.idle = gone->next;
        if (stages->release)
            stages->release(gone->item);
    }
    return belt.error;
}
