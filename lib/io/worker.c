#include "io/worker.h"

#include "core/memory.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

struct lq_worker {
    lq_error (*job)(void *state);
    void (*release)(void *state);
    void *state;
    lq_error result;
    bool busy, dismissed;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
};

static void *work(void *argument)
{
    lq_worker *worker = argument;
    pthread_mutex_lock(&worker->mutex);
    while (!worker->dismissed) {
        if (!worker->busy) {
            pthread_cond_wait(&worker->changed, &worker->mutex);
            continue;
        }
        pthread_mutex_unlock(&worker->mutex);
        lq_error result = worker->job(worker->state);
        pthread_mutex_lock(&worker->mutex);
        worker->result = result;
        worker->busy = false;
        pthread_cond_signal(&worker->changed);
    }
    pthread_mutex_unlock(&worker->mutex);
    if (worker->release)
        worker->release(worker->state);
    lq_error_free(worker->result);
    free(worker);
    return NULL;
}

lq_error lq_worker_new(lq_error (*job)(void *state), void *state, lq_worker **made)
{
    lq_worker *worker = lq_new(sizeof *worker);
    *worker = (lq_worker){.job = job,
                          .state = state,
                          .mutex = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER};
    /* A tool's handlers for these must not interrupt a write. */
    sigset_t requests, old;
    sigemptyset(&requests);
    sigaddset(&requests, SIGINT);
    sigaddset(&requests, SIGTERM);
    sigaddset(&requests, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &requests, &old);
    int code = pthread_create(&worker->thread, NULL, work, worker);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    *made = code ? NULL : worker;
    if (code == 0)
        return NULL;
    free(worker);
    errno = code;
    return lq_fail_errno("cannot start a thread");
}

void lq_worker_start(lq_worker *worker)
{
    pthread_mutex_lock(&worker->mutex);
    worker->busy = true;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
}

lq_error lq_worker_wait(lq_worker *worker)
{
    pthread_mutex_lock(&worker->mutex);
    while (worker->busy)
        pthread_cond_wait(&worker->changed, &worker->mutex);
    lq_error result = worker->result;
    worker->result = NULL;
    pthread_mutex_unlock(&worker->mutex);
    return result;
}

void lq_worker_free(lq_worker *worker, void (*release)(void *state))
{
    if (!worker)
        return;
    pthread_mutex_lock(&worker->mutex);
    pthread_t thread = worker->thread;
    bool busy = worker->busy;
    worker->release = release;
    worker->dismissed = true;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
    if (busy)
        pthread_detach(thread);
    else
        pthread_join(thread, NULL);
}
