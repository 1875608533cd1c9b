/* Hands items from one thread to another, in order, through a ring of slots. It only counts and
 * waits: the items are in the caller's own array. */
#ifndef WM_BASE_CONVEYOR_H
#define WM_BASE_CONVEYOR_H

#include <pthread.h>

#include "base/common.h"

typedef struct {
    uint32_t slots, burst;
    pthread_t thread;
    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    uint64_t filled, emptied;
    bool is_closed;
} wm_conveyor;

/* Starts a thread for one end; the caller is the other. Waking a thread is costly, so a sleeper is
 * left alone until it has `burst` slots to work on. False if the system refuses. */
bool wm_conveyor_start(wm_conveyor *conveyor, uint32_t slots, uint32_t burst, void *(*run)(void *),
                       void *argument);

/* Waits for an empty slot. False once the conveyor is closed. */
bool wm_conveyor_await_room(wm_conveyor *conveyor, uint32_t *slot);
void wm_conveyor_fill(wm_conveyor *conveyor);

/* Waits for the oldest full slot. False once the conveyor is closed and has none left. */
bool wm_conveyor_await_item(wm_conveyor *conveyor, uint32_t *slot);
void wm_conveyor_empty(wm_conveyor *conveyor);

/* Either end may say that no more slots are to be filled. */
void wm_conveyor_close(wm_conveyor *conveyor);
/* Closes it, and waits for the thread to end. */
void wm_conveyor_stop(wm_conveyor *conveyor);

#endif
