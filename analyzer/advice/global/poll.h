/* Counts values, to find the commonest. */
#ifndef WM_ANALYZER_ADVICE_GLOBAL_POLL_H
#define WM_ANALYZER_ADVICE_GLOBAL_POLL_H

#include "base/common.h"

enum { WM_POLL_VALUES = 64 };

/* A zeroed one is empty. Once it is full, a new value takes the place of the rarest. */
typedef struct {
    uint64_t values[WM_POLL_VALUES];
    double votes[WM_POLL_VALUES];
    uint32_t count;
} wm_poll;

void wm_poll_vote(wm_poll *poll, uint64_t value, double votes);
/* The winner's votes. */
double wm_poll_lead(const wm_poll *poll);
/* Removes the winner and returns it, or 0 if there is none. */
uint64_t wm_poll_take(wm_poll *poll);

#endif
