#include "base/conveyor.h"

#include "base/interrupts.h"

bool wm_conveyor_start(wm_conveyor *conveyor, uint32_t slots, uint32_t burst, void *(*run)(void *),
                       void *argument)
{
    *conveyor = (wm_conveyor){.slots = slots,
                              .burst = burst,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER};
    return wm_thread_start(&conveyor->thread, run, argument);
}

/* Returns with the lock held. */
static void wait_while_holding(wm_conveyor *conveyor, uint32_t items)
{
    pthread_mutex_lock(&conveyor->lock);
    while (conveyor->filled - conveyor->emptied == items && !conveyor->is_closed)
        pthread_cond_wait(&conveyor->changed, &conveyor->lock);
}

static void advance(wm_conveyor *conveyor, uint64_t *counter, uint32_t items_to_wake_at)
{
    pthread_mutex_lock(&conveyor->lock);
    ++*counter;
    if (conveyor->filled - conveyor->emptied == items_to_wake_at)
        pthread_cond_signal(&conveyor->changed);
    pthread_mutex_unlock(&conveyor->lock);
}

bool wm_conveyor_await_room(wm_conveyor *conveyor, uint32_t *slot)
{
    wait_while_holding(conveyor, conveyor->slots);
    const bool is_open = !conveyor->is_closed;
    *slot = (uint32_t)(conveyor->filled % conveyor->slots);
    pthread_mutex_unlock(&conveyor->lock);
    return is_open;
}

void wm_conveyor_fill(wm_conveyor *conveyor)
{
    advance(conveyor, &conveyor->filled, conveyor->burst);
}

bool wm_conveyor_await_item(wm_conveyor *conveyor, uint32_t *slot)
{
    wait_while_holding(conveyor, 0);
    const bool has_item = conveyor->emptied < conveyor->filled;
    *slot = (uint32_t)(conveyor->emptied % conveyor->slots);
    pthread_mutex_unlock(&conveyor->lock);
    return has_item;
}

void wm_conveyor_empty(wm_conveyor *conveyor)
{
    advance(conveyor, &conveyor->emptied, conveyor->slots - conveyor->burst);
}

void wm_conveyor_close(wm_conveyor *conveyor)
{
    pthread_mutex_lock(&conveyor->lock);
    conveyor->is_closed = true;
    pthread_cond_signal(&conveyor->changed);
    pthread_mutex_unlock(&conveyor->lock);
}

void wm_conveyor_stop(wm_conveyor *conveyor)
{
    wm_conveyor_close(conveyor);
    pthread_join(conveyor->thread, NULL);
    pthread_cond_destroy(&conveyor->changed);
    pthread_mutex_destroy(&conveyor->lock);
}
