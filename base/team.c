#include "base/team.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/interrupts.h"

/* A replay hands out thousands of jobs a second, and waking a sleeping thread takes as long as many
 * of them. So a waiting thread first spins, for some tenths of a millisecond. It does not yield:
 * on a busy machine that gives the core away for milliseconds. */
enum { SPINS_BEFORE_SLEEP = 400000 };

typedef struct {
    wm_team *team;
    uint32_t number;
    pthread_t thread;
    atomic_uint_fast64_t claimed; /* the latest job whose share someone has taken on */
} member;

struct wm_team {
    wm_team_job *job;
    void *context;
    atomic_uint_fast64_t started;  /* jobs */
    atomic_uint_fast64_t finished; /* shares of jobs */
    atomic_bool dismissed;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint32_t size;
    member members[];
};

uint32_t wm_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

static void await(wm_team *team, const atomic_uint_fast64_t *counter, uint64_t value)
{
    for (uint32_t i = 0; i < SPINS_BEFORE_SLEEP; i++)
        if (*counter >= value)
            return;
    pthread_mutex_lock(&team->lock);
    while (*counter < value)
        pthread_cond_wait(&team->changed, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

static void advance(wm_team *team, atomic_uint_fast64_t *counter)
{
    pthread_mutex_lock(&team->lock);
    ++*counter;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->changed);
}

static void do_share(member *owner, uint64_t job)
{
    wm_team *team = owner->team;
    uint_fast64_t unclaimed = job - 1;
    if (atomic_compare_exchange_strong(&owner->claimed, &unclaimed, job)) {
        team->job(team->context, owner->number);
        advance(team, &team->finished);
    }
}

static void *serve(void *argument)
{
    member *self = argument;
    wm_team *team = self->team;
    for (uint64_t job = 0;;) {
        await(team, &team->started, job + 1);
        job = team->started;
        if (team->dismissed)
            return NULL;
        do_share(self, job);
    }
}

wm_team *wm_team_new(uint32_t wanted)
{
    wm_team *team = calloc(1, sizeof *team + wanted * sizeof(member));
    if (!team)
        return NULL;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->changed, NULL);
    for (team->size = 1; team->size < wanted; team->size++) {
        member *next = &team->members[team->size];
        next->team = team;
        next->number = team->size;
        if (!wm_thread_start(&next->thread, serve, next))
            break;
    }
    return team;
}

uint32_t wm_team_size(const wm_team *team)
{
    return team->size;
}

void wm_team_run(wm_team *team, wm_team_job *job, void *context)
{
    team->job = job;
    team->context = context;
    advance(team, &team->started);
    job(context, 0);
    /* A thread that has not had a core in all that time is not waited for. */
    for (uint32_t i = 1; i < team->size; i++)
        do_share(&team->members[i], team->started);
    await(team, &team->finished, team->started * (team->size - 1));
}

void wm_team_free(wm_team *team)
{
    if (!team)
        return;
    team->dismissed = true;
    advance(team, &team->started);
    for (uint32_t i = 1; i < team->size; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    free(team);
}
