#include "analyzer/analyze.h"

#include <string.h>

#include "analyzer/cold_launches.h"
#include "analyzer/other_gpu.h"
#include "traces/spool.h"

typedef struct {
    const wm_analysis *analysis;
    wm_player player;
    wm_kernel *kernels[WM_REPLAY_LAUNCHES]; /* that await their replay */
    size_t count;
    bool has_ended;
} session;

/* It only borrows `all`, and is never closed. */
typedef struct {
    wm_source source;
    wm_source *all;
    wm_other_gpu warner;
} warned_source;

static wm_status next_warned(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    warned_source *self = (warned_source *)source;
    WM_TRY(self->all->next_kernel(self->all, kernel, err));
    if (!*kernel || wm_other_gpu_warn(&self->warner, &(*kernel)->launch, err) == WM_OK)
        return WM_OK;
    (*kernel)->close(*kernel);
    *kernel = NULL;
    return err->status;
}

/* Launches that wait together share the memory that one of them may hold. */
static wm_status gather(session *s, wm_source *source, size_t wanted, wm_error *err)
{
    while (s->count < wanted && !s->has_ended) {
        wm_kernel *next = NULL;
        WM_TRY(source->next_kernel(source, &next, err));
        s->has_ended = !next;
        if (!next)
            break;
        s->kernels[s->count++] = next;
        if (s->count > 1)
            WM_TRY(wm_spool_shrink(next, WM_SPOOL_MEMORY / WM_REPLAY_LAUNCHES, err));
    }
    return WM_OK;
}

static wm_status warm_up(session *s, wm_source *source, wm_error *err)
{
    WM_TRY(gather(s, source, 2, err));
    if (s->count != 1)
        return WM_OK;
    WM_TRY(wm_player_play(&s->player, s->kernels, 1, s->analysis->jobs, NULL, err));
    return wm_launch_note(&s->kernels[0]->launch, WM_NOTE_ASSUMED, err,
                          "L2 starts as the same launch left it, as in a benchmark's loop");
}

/* A source's only launch finds L2 empty, and leaves it to nobody. */
static wm_status ease_sample(session *s, wm_source *source, wm_error *err)
{
    WM_TRY(gather(s, source, 2, err));
    if (s->count == 1)
        s->player.sample = WM_SAMPLE_COLD;
    return WM_OK;
}

static void close_first(session *s, size_t count)
{
    wm_kernels_close(s->kernels, count);
    s->count -= count;
    memmove(s->kernels, s->kernels + count, s->count * sizeof *s->kernels);
}

static wm_status play_all(session *s, wm_source *source, wm_result *result, wm_error *err)
{
    const wm_launch_order order = s->analysis->order;
    const size_t at_once = order == WM_SIDE_BY_SIDE ? WM_REPLAY_LAUNCHES : 1;
    if (order == WM_EACH_COLD)
        return wm_play_cold_launches(source, &s->player, s->analysis->jobs, result, err);
    if (s->analysis->warms_up)
        WM_TRY(warm_up(s, source, err));
    else if (s->analysis->samples)
        WM_TRY(ease_sample(s, source, err));
    for (;;) {
        WM_TRY(gather(s, source, at_once, err));
        const size_t count = WM_MIN(s->count, at_once);
        if (!count)
            return WM_OK;
        WM_TRY(wm_player_play(&s->player, s->kernels, count, s->analysis->jobs, result, err));
        close_first(s, count);
    }
}

wm_status wm_analyze_source(wm_source *source, const wm_analysis *analysis, wm_result *result,
                            wm_error *err)
{
    wm_gpu gpu;
    const size_t first = result->kernels.count;
    WM_TRY(wm_gpu_changed(analysis->preset, analysis->changes, &gpu, err));
    const wm_sample_mode sample =
        wm_sample_mode_of(analysis->samples, analysis->order != WM_EACH_COLD);
    session s = {
        .analysis = analysis,
        .player = {
            .gpu = &gpu, .request = analysis->watch, .sample = sample, .pace = analysis->pace}};
    warned_source warned = {{.next_kernel = next_warned}, source, {.gpu = &gpu}};
    const wm_status status = play_all(&s, &warned.source, result, err);
    close_first(&s, s.count);
    wm_player_free(&s.player);
    WM_TRY(status);
    for (size_t i = first; i < result->kernels.count; i++)
        if (!wm_gpu_changes_show(analysis->changes, &result->arena,
                                 &result->kernels.items[i].config))
            return wm_fail_memory(err);
    return WM_OK;
}
