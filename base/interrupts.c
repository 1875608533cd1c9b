#include "base/interrupts.h"

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

static bool would_end_the_process(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

void wm_interrupts_hold(sigset_t *held)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(held);
    for (size_t i = 0; i < WM_ARRAY_LEN(interrupts); i++)
        if (!sigismember(&blocked, interrupts[i]) && would_end_the_process(interrupts[i]))
            sigaddset(held, interrupts[i]);
    pthread_sigmask(SIG_BLOCK, held, NULL);
}

void wm_interrupts_release(const sigset_t *held)
{
    pthread_sigmask(SIG_UNBLOCK, held, NULL);
}

bool wm_interrupt_is_waiting(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < WM_ARRAY_LEN(interrupts); i++)
        if (sigismember(&pending, interrupts[i]) && would_end_the_process(interrupts[i]))
            return true;
    return false;
}

bool wm_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t held;
    wm_interrupts_hold(&held);
    const bool has_started = pthread_create(thread, NULL, run, argument) == 0;
    wm_interrupts_release(&held);
    return has_started;
}
