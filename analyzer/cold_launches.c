/* A thread reads a launch under the lock, and replays it while the next thread reads. A launch that
 * can keep all threads busy is replayed under the lock, so only one of those is in memory. */
#include "analyzer/cold_launches.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/team.h"
#include "traces/spool.h"

/* A small launch fills an H100 at most twice. The first few launches may be all that there are, so
 * each gets all threads. */
enum { MOST_SMALL_WARPS = 16384, FIRST_IN_TURN = 4, MOST_THREADS = 16 };

typedef struct {
    wm_source *source;
    const wm_player *unused;
    uint32_t jobs, threads;
    wm_result *result;
    pthread_mutex_t lock; /* for the source, the result and the rest */
    size_t taken, failed_at;
    bool has_ended;
    wm_error failure; /* of the earliest launch that failed */
} queue;

static bool is_small(const wm_launch *launch)
{
    return wm_dim3_volume(launch->grid) <= MOST_SMALL_WARPS / wm_launch_warps_per_block(launch);
}

/* Holds the lock on entry and on return. `own` lends its arena to the entry. */
static wm_status play(queue *q, wm_kernel *kernel, wm_player *player, wm_result *own, wm_error *err)
{
    const size_t place = q->result->kernels.count;
    if (!WM_PUSH(q->result->kernels, (wm_kernel_result){0}))
        return wm_fail_memory(err);
    const bool shares = q->threads > 1 && is_small(&kernel->launch);
    if (shares) {
        WM_TRY(wm_spool_shrink(kernel, WM_SPOOL_MEMORY / q->threads, err));
        pthread_mutex_unlock(&q->lock);
    }
    wm_player_cool(player);
    own->kernels.count = 0;
    const wm_status status = wm_player_play(player, &kernel, 1, shares ? 1 : q->jobs, own, err);
    if (shares)
        pthread_mutex_lock(&q->lock);
    if (status == WM_OK)
        q->result->kernels.items[place] = own->kernels.items[0];
    return status;
}

static void take_turn(queue *q, wm_player *player, wm_result *own)
{
    const size_t number = q->taken++;
    wm_kernel *kernel = NULL;
    wm_error err;
    wm_status status = q->source->next_kernel(q->source, &kernel, &err);
    if (status == WM_OK && kernel) {
        status = play(q, kernel, player, own, &err);
        kernel->close(kernel);
    }
    q->has_ended |= status != WM_OK || !kernel;
    if (status != WM_OK && number < q->failed_at) {
        q->failed_at = number;
        q->failure = err;
    }
}

static void take_turns(queue *q, size_t until)
{
    wm_player player = *q->unused;
    wm_result own = {0};
    if (q->threads > 1)
        player.pace = (wm_pace){0};
    pthread_mutex_lock(&q->lock);
    while (!q->has_ended && q->taken < until)
        take_turn(q, &player, &own);
    wm_arena_adopt(&q->result->arena, &own.arena);
    pthread_mutex_unlock(&q->lock);
    wm_player_free(&player);
    free(own.kernels.items);
}

static void work(void *context, uint32_t member)
{
    (void)member;
    take_turns(context, SIZE_MAX);
}

wm_status wm_play_cold_launches(wm_source *source, const wm_player *unused, uint32_t jobs,
                                wm_result *result, wm_error *err)
{
    queue q = {.source = source,
               .unused = unused,
               .jobs = jobs,
               .threads = 1,
               .result = result,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .failed_at = SIZE_MAX};
    take_turns(&q, FIRST_IN_TURN);
    wm_team *team = q.has_ended ? NULL : wm_team_new(WM_MAX(WM_MIN(jobs, MOST_THREADS), 1));
    if (team) {
        q.threads = wm_team_size(team);
        wm_team_run(team, work, &q);
        wm_team_free(team);
    }
    pthread_mutex_destroy(&q.lock);
    if (q.failed_at == SIZE_MAX)
        return q.has_ended ? WM_OK : wm_fail_memory(err);
    *err = q.failure;
    return err->status;
}
