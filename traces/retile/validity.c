#include "traces/retile/validity.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "traces/retile/pieces.h"

static bool has_class(const wm_launch *launch, wm_class pipe)
{
    for (size_t run = 0; run < launch->runs.count; run++)
        if (launch->runs.items[run].counts[pipe])
            return true;
    return false;
}

/* No kernel finds its addresses without such instructions, so a trace that has none lists only
 * accesses. */
static bool shows_all_instructions(const wm_launch *launch)
{
    return has_class(launch, WM_CLASS_INTEGER) || has_class(launch, WM_CLASS_SHUFFLE);
}

/* Copies have a shared half, also where the trace lacks it. */
static bool is_in_shared_memory(const wm_site *site)
{
    return site->op != WM_OP_BARRIER &&
           (site->space == WM_SPACE_SHARED || site->flags & (WM_SITE_ASYNC | WM_SITE_BULK));
}

static bool is_barrier(const wm_site *site)
{
    return site->op == WM_OP_BARRIER;
}

/* Adds `what` to the list, with the place of the first site that does it, if any does. */
static void list_use(wm_buffer *uses, const wm_launch *launch, bool (*does)(const wm_site *),
                     const char *what)
{
    for (size_t i = 0; i < launch->sites.count; i++) {
        const wm_site *site = &launch->sites.items[i];
        if (!does(site))
            continue;
        const wm_location *where =
            site->location == WM_NONE ? NULL : &launch->locations.items[site->location];
        wm_buffer_printf(uses, "%s%s ", uses->length ? " and " : "", what);
        if (where)
            wm_buffer_printf(uses, "(%.100s%s%u)", where->file, *where->file ? ":" : "line ",
                             where->line);
        else
            wm_buffer_printf(uses, "(site %.60s)", site->id);
        return;
    }
}

static wm_status check_blocks_are_loose(const wm_launch *launch, wm_error *err)
{
    const uint64_t shared = (uint64_t)launch->static_shared + launch->dynamic_shared;
    wm_buffer uses = {0};
    list_use(&uses, launch, is_in_shared_memory, "shared memory");
    if (shared && !uses.length)
        wm_buffer_printf(&uses, "shared memory (%" PRIu64 " bytes)", shared);
    list_use(&uses, launch, is_barrier, "barriers");
    wm_status status = uses.failed ? wm_fail_memory(err) : WM_OK;
    if (status == WM_OK && uses.length)
        status = wm_fail(err, WM_ERR_USAGE,
                         "it uses %s, so what a thread does depends on its block and not only on "
                         "its global index. Record each shape, or sweep the kernel's source",
                         wm_buffer_view(&uses));
    wm_buffer_free(&uses);
    return status;
}

wm_status wm_retile_check_launch(const wm_launch *recorded, wm_error *err)
{
    WM_TRY(check_blocks_are_loose(recorded, err));
    for (size_t i = 0; i < recorded->notes.count; i++)
        if (recorded->notes.items[i].kind == WM_NOTE_PARTIAL)
            return wm_fail(err, WM_ERR_USAGE,
                           "only a part of it was recorded, so new blocks would have holes (%s)",
                           recorded->notes.items[i].text);
    if ((uint64_t)recorded->grid.x * recorded->block.x > UINT32_MAX)
        return wm_fail(err, WM_ERR_USAGE, "it has more than %u threads in x", UINT32_MAX);
    return WM_OK;
}

/* Where only accesses are listed, a block that makes none is absent from a whole trace too. */
wm_status wm_retile_check_survey(const wm_launch *recorded, const wm_survey *survey, wm_error *err)
{
    const uint64_t blocks = wm_dim3_volume(recorded->grid);
    if (survey->blocks < blocks && shows_all_instructions(recorded))
        return wm_fail(err, WM_ERR_USAGE,
                       "the trace holds only %" PRIu64 " of its %" PRIu64
                       " blocks, so new blocks would have holes",
                       survey->blocks, blocks);
    return WM_OK;
}

/* Or NULL. A warp that stays whole makes the same requests, wherever in its block it was. */
static const char *why_warps_stay_whole(const wm_launch *recorded)
{
    if (recorded->crosses_lanes || has_class(recorded, WM_CLASS_TENSOR))
        return "whose lanes work together (in shuffles, votes, combined atomics or matrix "
               "instructions)";
    if (recorded->hides_threads)
        return "and the trace does not say where in its block each warp is; `warpmem record` does";
    return NULL;
}

wm_status wm_retile_check_block(const wm_launch *recorded, wm_dim3 block, wm_error *err)
{
    const wm_dim3 threads = wm_dim3_threads(recorded->grid, recorded->block);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (wm_dim3_along(block, axis) > 1 && wm_dim3_along(threads, axis) == 1)
            return wm_fail(err, WM_ERR_LAUNCH,
                           "block %s has a side in %c, but the recorded threads (%s) have none, so "
                           "the trace does not tell what others would do",
                           wm_dim3_format(block).text, "xyz"[axis], wm_dim3_format(threads).text);
    const char *reason = why_warps_stay_whole(recorded);
    if (reason && !wm_shapes_share_warps(recorded->block, block))
        return wm_fail(err, WM_ERR_LAUNCH, "block %s would break up the warps of block %s, %s",
                       wm_dim3_format(block).text, wm_dim3_format(recorded->block).text, reason);
    return WM_OK;
}

static bool laps_differ(const wm_launch *launch, const wm_site_flow *flow)
{
    for (size_t site = 0; site < launch->sites.count; site++)
        if (flow->laps[site].fewest != flow->laps[site].most)
            return true;
    return false;
}

static bool works_beyond_domain(const wm_launch *launch, wm_dim3 reach)
{
    const wm_dim3 domain = launch->domain;
    return wm_dim3_given(domain) &&
           (reach.x > domain.x || reach.y > domain.y || reach.z > domain.z);
}

wm_status wm_retile_note_assumptions(const wm_launch *recorded, const wm_survey *survey,
                                     wm_launch *launch, wm_error *err)
{
    WM_TRY(wm_launch_note(launch, WM_NOTE_ASSUMED, err,
                          "the threads are re-tiled from a recording with block %s, assuming that "
                          "each thread's accesses follow from its global index alone",
                          wm_dim3_format(recorded->block).text));
    const struct {
        bool holds;
        const char *text;
    } caveats[] = {
        {!shows_all_instructions(recorded),
         "the trace lists only accesses, so re-tiling assumes that it hides no barrier or shuffle"},
        {laps_differ(recorded, &survey->flow),
         "warps differ in their loops, and re-tiling matches their laps by their requests; "
         "unless each lap starts with one, the counts in that loop are estimates"},
        {works_beyond_domain(recorded, survey->reach),
         "threads beyond the kernel's domain make requests too, and re-tiling keeps just those "
         "that were recorded"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(caveats); i++)
        if (caveats[i].holds)
            WM_TRY(wm_launch_note(launch, WM_NOTE_ASSUMED, err, "%s", caveats[i].text));
    return WM_OK;
}
