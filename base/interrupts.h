/* SIGINT, SIGTERM and SIGHUP wait while there is something on disk that they would leave behind. */
#ifndef WM_BASE_INTERRUPTS_H
#define WM_BASE_INTERRUPTS_H

#include <pthread.h>
#include <signal.h>

#include "base/common.h"

/* Holds those that would end the process: the caller's own handling stays as it is. Holds may nest,
 * and each is released on its own thread. */
void wm_interrupts_hold(sigset_t *held);
/* The process ends here if one has come. Keeps errno. */
void wm_interrupts_release(const sigset_t *held);
/* Whether one has come, so that long work should be given up. */
bool wm_interrupt_is_waiting(void);

/* Starts a thread that never takes them, and so cannot break another's hold. False if the system
 * refuses. */
bool wm_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
