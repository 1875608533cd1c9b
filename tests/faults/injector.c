#include "tests/faults/injector.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

/* The wrapper and its helpers take up to four frames of these. */
enum { SITE_DEPTH = 8 };

static ledger *active;
static site_table *sites;
static _Thread_local bool is_paused;

void start_injecting(ledger *into, site_table *table)
{
    active = into;
    sites = table;
}

void stop_injecting(void)
{
    active = NULL;
}

int signal_of(fault which)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    return signals[which.number % WM_ARRAY_LEN(signals)];
}

ledger *current_ledger(void)
{
    return is_paused ? NULL : active;
}

void pause_injecting(void)
{
    is_paused = true;
}

void resume_injecting(void)
{
    is_paused = false;
}

static uint32_t hash_callers(void)
{
    void *stack[SITE_DEPTH];
    const int depth = backtrace(stack, SITE_DEPTH);
    uint64_t hash = 0;
    for (int i = 0; i < depth; i++)
        hash = wm_hash_add(hash, (uintptr_t)stack[i]);
    return (uint32_t)(hash >> 32);
}

static bool is_chosen(fault_kind kind)
{
    const uint32_t number = active->requests[kind]++;
    if (active->notes_sites && number < MOST_REQUESTS)
        (*sites)[kind][number] = hash_callers();
    const fault wanted = active->wanted;
    if (kind != wanted.kind || number < wanted.number)
        return false;
    if (number == wanted.number)
        active->stack_depth = backtrace(active->stack, STACK_DEPTH);
    return number == wanted.number || wanted.lasts;
}

bool must_fail(fault_kind kind, int code)
{
    if (!current_ledger())
        return false;
    if (kind != FAULT_MEMORY && is_chosen(FAULT_SIGNAL))
        kill(getpid(), signal_of(active->wanted));
    if (!is_chosen(kind))
        return false;
    errno = code;
    return true;
}
