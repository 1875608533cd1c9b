#include "traces/accelsim/warp.h"

enum { LONG_SERIES, SHARED_SERIES };
/* So that a register's depth fits a byte. */
enum { LONGEST_RUN = UINT8_MAX };

/* A request ends its run, so no load is issued between the run's start, where the wait is
 * recorded, and the instruction that needs the value. */
static void await_load(wm_traced_warp *warp, uint32_t series, uint32_t load)
{
    if (load <= warp->awaited[series])
        return;
    if (series == SHARED_SERIES) {
        warp->draft.run.wait_shared = true;
        warp->awaited[series] = warp->issued[series];
        return;
    }
    const uint32_t later = WM_MIN(warp->issued[series] - load, WM_MAX_WAIT - 1U);
    warp->draft.run.wait_loads = (uint8_t)(later + 1);
    warp->awaited[series] = warp->issued[series] - later;
}

static void await_register(wm_traced_warp *warp, uint8_t number)
{
    const uint32_t loaded_by = warp->loaded_by[number];
    if (loaded_by) {
        await_load(warp, loaded_by % 2, loaded_by / 2);
        warp->loaded_by[number] = 0;
    }
}

static wm_status push(wm_traced_warp *warp, wm_import *import, wm_event event, wm_error *err)
{
    uint32_t run = WM_NO_RUN;
    if (warp->length) {
        WM_TRY(wm_import_run(import, &warp->draft, &run, err));
        event.lanes = (uint8_t)WM_MAX(warp->lanes, 1);
        warp->draft.run = (wm_run){0};
        warp->length = 0;
        warp->has_lanes = false;
        memset(warp->depth, 0, sizeof warp->depth);
    }
    event.run = run & WM_NO_RUN;
    return wm_import_push(import, warp->block, warp->number, event, err);
}

wm_status wm_traced_warp_flush(wm_traced_warp *warp, wm_import *import, wm_error *err)
{
    return warp->length ? push(warp, import, (wm_event){.site = WM_NONE}, err) : WM_OK;
}

/* False if the run has no room for another line. */
static bool count_line(wm_run_draft *draft, uint32_t location)
{
    uint32_t i = 0;
    while (i < draft->run.share_count && draft->shares[i].location != location)
        i++;
    if (i == WM_RUN_LINES)
        return false;
    if (i == draft->run.share_count)
        draft->shares[draft->run.share_count++] = (wm_line_share){.location = location};
    draft->shares[i].instructions++;
    return true;
}

wm_status wm_traced_warp_add(wm_traced_warp *warp, wm_import *import,
                             const wm_instruction *instruction, uint32_t mask, wm_error *err)
{
    /* An instruction whose predicate fails in every lane is still issued, for the run's lanes. */
    const uint32_t lanes = mask == UINT32_MAX ? WM_WARP_LANES
                           : mask             ? wm_count_bits(mask)
                                              : warp->lanes;
    if ((lanes != warp->lanes && warp->has_lanes) || warp->length == LONGEST_RUN)
        WM_TRY(wm_traced_warp_flush(warp, import, err));
    if (instruction->location != WM_NONE && !count_line(&warp->draft, instruction->location)) {
        WM_TRY(wm_traced_warp_flush(warp, import, err));
        count_line(&warp->draft, instruction->location);
    }
    warp->lanes = lanes;
    warp->has_lanes |= mask != 0;
    warp->length++;

    wm_run *run = &warp->draft.run;
    run->counts[instruction->opcode.pipe]++;
    uint8_t depth = 0;
    for (uint32_t i = 0; i < instruction->source_count; i++) {
        await_register(warp, instruction->sources[i]);
        depth = WM_MAX(depth, warp->depth[instruction->sources[i]]);
    }
    /* A load that is still on its way would overwrite the result. */
    await_register(warp, instruction->destination);
    warp->depth[instruction->destination] = ++depth;
    run->chain = WM_MAX(run->chain, depth);
    return WM_OK;
}

wm_status wm_traced_warp_issue(wm_traced_warp *warp, wm_import *import,
                               const wm_instruction *instruction, wm_event event, wm_error *err)
{
    const wm_site *site = &import->launch.sites.items[event.site];
    const bool is_long = wm_site_is_long_load(site);
    if (is_long ||
        (site->space == WM_SPACE_SHARED && instruction->destination != WM_ZERO_REGISTER)) {
        const uint32_t series = is_long ? LONG_SERIES : SHARED_SERIES;
        const uint32_t loaded_by = ++warp->issued[series] * 2 + series;
        const uint32_t end = instruction->destination + instruction->opcode.result_registers;
        for (uint32_t number = instruction->destination; number < WM_MIN(end, WM_ZERO_REGISTER);
             number++)
            warp->loaded_by[number] = loaded_by;
    }
    return push(warp, import, event, err);
}

void wm_traced_warp_close_group(wm_traced_warp *warp)
{
    warp->group_ends[warp->group_count++ % WM_COPY_GROUPS] = warp->issued[LONG_SERIES];
}

void wm_traced_warp_await_groups(wm_traced_warp *warp, uint64_t pending)
{
    if (pending >= warp->group_count)
        return;
    const uint64_t group = warp->group_count - 1 - WM_MIN(pending, WM_COPY_GROUPS - 1);
    await_load(warp, LONG_SERIES, warp->group_ends[group % WM_COPY_GROUPS]);
}
