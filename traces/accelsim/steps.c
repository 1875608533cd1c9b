#include "traces/accelsim/steps.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/interrupts.h"

/* A sleeping thread is woken once there is work for it for half of the ring. A launch of fewer
 * batches than that never gets a thread. */
enum { RING = 8, HALF = RING / 2 };

struct wm_step_relay {
    wm_step_taker *take;
    void *context;
    bool may_use_thread, has_thread;
    pthread_t thread;
    wm_step_batch ring[RING];
    wm_error fault; /* written by whoever takes, until it has failed */
    /* These are under the lock while there is a thread. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t passed, taken;
    bool is_closed, has_failed;
};

void wm_step_batch_free(wm_step_batch *batch)
{
    free(batch->steps.items);
    free(batch->operands.items);
    free(batch->loose.items);
}

/* Empties the batch. False once any has failed. */
static bool take(wm_step_relay *relay, wm_step_batch *batch)
{
    const bool is_taken =
        !relay->has_failed && relay->take(relay->context, batch, &relay->fault) == WM_OK;
    batch->steps.count = batch->operands.count = batch->loose.count = 0;
    return is_taken;
}

static void *take_all(void *argument)
{
    wm_step_relay *relay = argument;
    pthread_mutex_lock(&relay->lock);
    while (relay->taken < relay->passed || !relay->is_closed) {
        if (relay->taken == relay->passed) {
            pthread_cond_wait(&relay->changed, &relay->lock);
            continue;
        }
        pthread_mutex_unlock(&relay->lock);
        const bool is_taken = take(relay, &relay->ring[relay->taken % RING]);
        pthread_mutex_lock(&relay->lock);
        relay->has_failed = !is_taken;
        if (relay->passed - ++relay->taken == HALF)
            pthread_cond_signal(&relay->changed);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

/* False once taking has failed. */
static bool pass_to_thread(wm_step_relay *relay, wm_step_batch *batch)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->passed - relay->taken == RING)
        pthread_cond_wait(&relay->changed, &relay->lock);
    const wm_step_batch emptied = relay->ring[relay->passed % RING];
    relay->ring[relay->passed % RING] = *batch;
    *batch = emptied;
    if (++relay->passed - relay->taken == HALF)
        pthread_cond_signal(&relay->changed);
    const bool has_failed = relay->has_failed;
    pthread_mutex_unlock(&relay->lock);
    return !has_failed;
}

static wm_status report(const wm_step_relay *relay, wm_error *err)
{
    *err = relay->fault;
    return err->status;
}

wm_status wm_step_relay_pass(wm_step_relay *relay, wm_step_batch *batch, wm_error *err)
{
    /* If the system refuses a thread, the caller's goes on doing the work. */
    if (relay->may_use_thread && !relay->has_thread && relay->passed == HALF)
        relay->has_thread = wm_thread_start(&relay->thread, take_all, relay);
    if (relay->has_thread)
        return pass_to_thread(relay, batch) ? WM_OK : report(relay, err);
    relay->taken = ++relay->passed;
    relay->has_failed = !take(relay, batch);
    return relay->has_failed ? report(relay, err) : WM_OK;
}

wm_status wm_step_relay_finish(wm_step_relay *relay, wm_step_batch *batch, wm_error *err)
{
    if (relay->has_thread) {
        pthread_mutex_lock(&relay->lock);
        relay->is_closed = true;
        pthread_cond_signal(&relay->changed);
        pthread_mutex_unlock(&relay->lock);
        pthread_join(relay->thread, NULL);
    }
    relay->may_use_thread = relay->has_thread = false;
    return wm_step_relay_pass(relay, batch, err);
}

wm_step_relay *wm_step_relay_new(wm_step_taker *taker, void *context, bool may_use_thread)
{
    wm_step_relay *relay = calloc(1, sizeof *relay);
    if (!relay)
        return NULL;
    relay->take = taker;
    relay->context = context;
    relay->may_use_thread = may_use_thread;
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->changed, NULL);
    return relay;
}

void wm_step_relay_free(wm_step_relay *relay)
{
    if (!relay)
        return;
    for (size_t i = 0; i < RING; i++)
        wm_step_batch_free(&relay->ring[i]);
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
    free(relay);
}
