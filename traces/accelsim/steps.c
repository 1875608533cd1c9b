#include "traces/accelsim/steps.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/conveyor.h"

/* A sleeping thread is woken once there is work for it for half of the ring. A launch of fewer
 * batches than that never gets a thread. */
enum { RING = 8, HALF = RING / 2 };

struct wm_step_relay {
    wm_step_taker *take;
    void *context;
    bool may_use_thread, has_thread;
    uint64_t passed;
    wm_conveyor conveyor;
    wm_step_batch ring[RING];
    wm_error fault; /* written by whoever takes, until it has failed */
    atomic_bool has_failed;
};

void wm_step_batch_free(wm_step_batch *batch)
{
    free(batch->steps.items);
    free(batch->operands.items);
    free(batch->loose.items);
}

/* Empties the batch, also after a failure. */
static void take(wm_step_relay *relay, wm_step_batch *batch)
{
    if (!relay->has_failed && relay->take(relay->context, batch, &relay->fault) != WM_OK)
        relay->has_failed = true;
    batch->steps.count = batch->operands.count = batch->loose.count = 0;
}

static void *take_all(void *argument)
{
    wm_step_relay *relay = argument;
    for (uint32_t slot = 0; wm_conveyor_await_item(&relay->conveyor, &slot);) {
        take(relay, &relay->ring[slot]);
        wm_conveyor_empty(&relay->conveyor);
    }
    return NULL;
}

static void pass_to_thread(wm_step_relay *relay, wm_step_batch *batch)
{
    uint32_t slot = 0;
    wm_conveyor_await_room(&relay->conveyor, &slot);
    const wm_step_batch emptied = relay->ring[slot];
    relay->ring[slot] = *batch;
    *batch = emptied;
    wm_conveyor_fill(&relay->conveyor);
}

wm_status wm_step_relay_pass(wm_step_relay *relay, wm_step_batch *batch, wm_error *err)
{
    /* If the system refuses a thread, the caller's goes on doing the work. */
    if (relay->may_use_thread && relay->passed++ == HALF)
        relay->has_thread = wm_conveyor_start(&relay->conveyor, RING, HALF, take_all, relay);
    if (relay->has_thread)
        pass_to_thread(relay, batch);
    else
        take(relay, batch);
    if (!relay->has_failed)
        return WM_OK;
    *err = relay->fault;
    return err->status;
}

wm_status wm_step_relay_finish(wm_step_relay *relay, wm_step_batch *batch, wm_error *err)
{
    if (relay->has_thread)
        wm_conveyor_stop(&relay->conveyor);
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
    return relay;
}

void wm_step_relay_free(wm_step_relay *relay)
{
    if (!relay)
        return;
    for (size_t i = 0; i < RING; i++)
        wm_step_batch_free(&relay->ring[i]);
    free(relay);
}
