#include "analyzer/advice/global/poll.h"

void wm_poll_vote(wm_poll *poll, uint64_t value, double votes)
{
    uint32_t at = 0, weakest = 0;
    for (; at < poll->count && poll->values[at] != value; at++)
        if (poll->votes[at] < poll->votes[weakest])
            weakest = at;
    if (at < poll->count) {
        poll->votes[at] += votes;
        return;
    }
    at = at < WM_POLL_VALUES ? poll->count++ : weakest;
    poll->values[at] = value;
    poll->votes[at] = votes;
}

static uint32_t winner_of(const wm_poll *poll)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < poll->count; i++)
        if (poll->votes[i] > poll->votes[best])
            best = i;
    return best;
}

double wm_poll_lead(const wm_poll *poll)
{
    return poll->count ? poll->votes[winner_of(poll)] : 0;
}

uint64_t wm_poll_take(wm_poll *poll)
{
    if (!poll->count)
        return 0;
    const uint32_t best = winner_of(poll);
    const uint64_t winner = poll->values[best];
    poll->count--;
    poll->values[best] = poll->values[poll->count];
    poll->votes[best] = poll->votes[poll->count];
    return winner;
}
