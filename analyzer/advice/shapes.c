#include "analyzer/advice/shapes.h"

#include <string.h>

/* A shape changes no exact figure for the better by itself, so it has to win by a clear margin. A
 * sweep tries them all; these few find most of the gain. */
enum { TIES_FOR_A_SHAPE = 2, USUAL_THREADS = 256, WIDEST = 128, NARROWEST_IN_3D = 16, DEEPEST = 4 };

typedef struct {
    wm_trials *trials;
    wm_search *search;
    wm_relauncher *relauncher;
    const wm_launch *launch;
    wm_dim3 threads;
    bool is_refuted;    /* the latest form ran, and did not help */
    wm_outcome to_beat; /* by another block: the launch as it is, or exchanged */
} shaper;

/* Replaces *best if this form is faster and does the same work. An exchange also counts if it is no
 * slower and removes most of the waste. */
static wm_status consider(shaper *s, wm_dim3 block, bool exchanges, wm_outcome *best, wm_error *err)
{
    wm_relaunch form;
    WM_TRY(wm_relaunch_open(s->relauncher, block, exchanges, &form, err));
    wm_outcome after = {.time_ns = UINT64_MAX};
    wm_status status = form.kernel ? wm_trials_replay(s->trials, form.kernel, &after, err) : WM_OK;
    const wm_outcome *before = &s->trials->before;
    const bool helps =
        exchanges ? wm_outcome_waste(&after) <= wm_outcome_waste(before) / 2
                  : wm_outcome_gains(s->search->gpu, &s->to_beat, &after, TIES_FOR_A_SHAPE);
    s->is_refuted = after.time_ns != UINT64_MAX && !helps;
    bool wins = status == WM_OK && helps && after.time_ns < best->time_ns;
    if (wins && !wm_dim3_equal(block, s->launch->block))
        status = wm_does_same_work(s->relauncher, form.kernel, &wins, err);
    if (wins)
        *best = after;
    wm_relaunch_close(&form);
    return status;
}

static const char *launch_code(wm_arena *arena, const wm_outcome *form)
{
    const wm_dim3 b = form->block, g = form->grid;
    if (b.z > 1 || g.z > 1)
        return wm_arena_printf(arena, "dim3 block(%u, %u, %u), grid(%u, %u, %u);", b.x, b.y, b.z,
                               g.x, g.y, g.z);
    if (b.y > 1 || g.y > 1)
        return wm_arena_printf(arena, "dim3 block(%u, %u), grid(%u, %u);", b.x, b.y, g.x, g.y);
    return wm_arena_printf(arena, "dim3 block(%u), grid(%u);", b.x, g.x);
}

static wm_status suggest(shaper *s, wm_edit edit, const wm_outcome *after, wm_error *err)
{
    edit.array = edit.cute = "";
    if (!edit.title || !edit.code || !edit.reason)
        return wm_fail_memory(err);
    return wm_trials_suggest(s->trials, &edit, 1, *after, err);
}

static const char *assumption(const shaper *s)
{
    return s->relauncher->maker ? ""
                                : " The trace was re-tiled, assuming that each thread's accesses "
                                  "follow from its global index alone.";
}

static wm_status suggest_exchange(shaper *s, const wm_outcome *after, wm_error *err)
{
    wm_arena *arena = s->search->arena;
    const char *launch = launch_code(arena, after);
    const wm_edit edit = {
        .kind = WM_EDIT_EXCHANGE,
        .title = "exchange x and y in the thread's indices",
        .reason = wm_arena_printf(arena,
                                  "A warp's lanes go along x, but here it is y that goes along the "
                                  "rows. Exchange .x and .y wherever the kernel reads threadIdx, "
                                  "blockIdx, blockDim or gridDim, as below.%s",
                                  assumption(s)),
        .expression = "blockIdx.y * blockDim.y + threadIdx.y",
        .code = launch
                    ? wm_arena_printf(arena,
                                      "// For example; every other .x and .y changes too:\n"
                                      "int row = blockIdx.y * blockDim.y + threadIdx.y; // was .x\n"
                                      "int col = blockIdx.x * blockDim.x + threadIdx.x; // was .y\n"
                                      "%s",
                                      launch)
                    : NULL};
    return suggest(s, edit, after, err);
}

/* The block keeps its shape if the code allows that, and else is turned along with the code. A
 * turned block can gain by its shape alone, so it never overrules the first. */
static wm_status try_exchange(shaper *s, wm_error *err)
{
    const wm_dim3 block = s->launch->block;
    wm_outcome best = {.time_ns = UINT64_MAX};
    WM_TRY(consider(s, wm_dim3_exchanged(block), true, &best, err));
    if (block.x != block.y && !s->is_refuted && best.time_ns == UINT64_MAX)
        WM_TRY(consider(s, block, true, &best, err));
    const bool is_slower = wm_outcome_gains(s->search->gpu, &best, &s->trials->before, 1);
    if (!is_slower) {
        s->to_beat = best; /* a narrow block would only do the same by other means */
        return suggest_exchange(s, &best, err);
    }
    if (!s->search->column_walk || s->trials->before.shared_wavefronts)
        return WM_OK;
    const char *cure =
        s->threads.z > 1
            ? "If it is z that goes along the rows, exchange x and z, which was not tried."
            : "If another access goes along rows, as in a transpose, pass each tile through shared "
              "memory, so that both can.";
    return wm_search_remark(
        s->search, err,
        "The lanes walk down a column of %s, and exchanging x and y does not cure the launch. %s",
        s->search->column_walk, cure);
}

static bool is_worth_trying(const shaper *s, wm_dim3 block)
{
    const uint64_t volume = wm_dim3_volume(block);
    if (wm_dim3_equal(block, s->launch->block))
        return false;
    if (s->threads.y == 1 && s->threads.z == 1)
        return volume >= USUAL_THREADS / 2 && volume <= UINT64_C(2) * USUAL_THREADS;
    return volume == USUAL_THREADS && block.x <= WIDEST &&
           (s->threads.z == 1 ||
            (block.x >= NARROWEST_IN_3D && block.x < WIDEST && block.z <= DEEPEST));
}

static wm_status remark_on_part_of_a_warp(shaper *s, wm_error *err)
{
    if (wm_dim3_volume(s->launch->block) % WM_WARP_LANES == 0 ||
        wm_dim3_volume(s->launch->grid) == 1 || !s->trials->before.global_excess)
        return WM_OK;
    return wm_search_remark(
        s->search, err,
        "A block of %s is no whole number of warps, but none that was tried is "
        "faster and does the same work. The code may be written for this block, "
        "or lack a check of its bounds.",
        wm_dim3_format(s->launch->block).text);
}

static wm_status try_blocks(shaper *s, wm_error *err)
{
    wm_dim3 shapes[WM_MOST_SENSIBLE_SHAPES];
    const size_t count = wm_sensible_shapes(s->threads, shapes);
    wm_outcome best = {.time_ns = UINT64_MAX};
    for (size_t i = 0; i < count; i++)
        if (is_worth_trying(s, shapes[i]))
            WM_TRY(consider(s, shapes[i], false, &best, err));
    if (best.time_ns == UINT64_MAX)
        return *s->relauncher->refusal.message ? WM_OK : remark_on_part_of_a_warp(s, err);
    wm_arena *arena = s->search->arena;
    const wm_edit edit = {
        .kind = WM_EDIT_BLOCK,
        .title = wm_arena_printf(arena, "launch blocks of %s", wm_dim3_format(best.block).text),
        .reason = wm_arena_printf(arena,
                                  "It is the fastest of a few shapes that do the same work; "
                                  "'warpmem sweep' ranks them all.%s",
                                  assumption(s)),
        .expression = "",
        .code = launch_code(arena, &best)};
    return suggest(s, edit, &best, err);
}

/* Of a launch that wastes nothing, only a block that is plainly odd is questioned. */
static bool is_odd_block(const shaper *s)
{
    const wm_kernel_result *before = s->search->before;
    return wm_dim3_volume(s->launch->grid) > 1 &&
           (wm_dim3_volume(s->launch->block) % WM_WARP_LANES ||
            before->occupancy.limits == 1U << WM_LIMIT_BLOCKS ||
            (wm_dim3_volume(s->launch->block) < USUAL_THREADS &&
             before->schedule.timing.busy_ns[WM_RESOURCE_STARTS] * 2 > before->totals.time_ns));
}

wm_status wm_try_shapes(wm_trials *trials, wm_search *search, wm_relauncher *relauncher,
                        wm_error *err)
{
    const wm_launch *launch = &search->kernel->launch;
    shaper s = {trials, search,        relauncher, launch, wm_threads_wanted(launch),
                false,  trials->before};
    const bool wastes = wm_outcome_waste(&trials->before) > 0;
    if (wastes && s.threads.y > 1)
        WM_TRY(try_exchange(&s, err));
    if (trials->before.global_excess || is_odd_block(&s))
        WM_TRY(try_blocks(&s, err));
    const char *refusal = relauncher->refusal.message;
    return *refusal ? wm_search_remark(search, err, "Other block shapes were not tried: %.*s.",
                                       (int)strcspn(refusal, "\n"), refusal)
                    : WM_OK;
}
