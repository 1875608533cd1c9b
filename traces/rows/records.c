#include "traces/rows/records.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct wm_logged_instruction {
    wm_sass_opcode opcode;
    const char *name;
    uint32_t sites[WM_SPACE_LOCAL + 1]; /* by space; WM_NONE until it is used */
} instruction;

static wm_status find_instruction(wm_records *records, const wm_sass_record *record,
                                  uint32_t *number, wm_error *err)
{
    const uint64_t pc = record->has_pc ? record->pc : UINT64_MAX;
    wm_buffer *key = &records->key;
    wm_buffer_clear(key);
    wm_buffer_add(key, &pc, sizeof pc);
    wm_buffer_add(key, record->opcode.start, record->opcode.length);
    if (key->failed)
        return wm_fail_memory(err);
    WM_TRY(wm_keys_number(&records->keys, wm_buffer_span(key), "instructions", number, err));
    if (*number < records->instructions.count)
        return WM_OK;
    const instruction added = {wm_sass_decode(record->opcode),
                               wm_arena_text(&records->holder->import->launch.arena,
                                             record->opcode.start, record->opcode.length),
                               {WM_NONE, WM_NONE, WM_NONE}};
    return added.name && WM_PUSH(records->instructions, added) ? WM_OK : wm_fail_memory(err);
}

static wm_status find_site(wm_records *records, wm_sass_record *record, instruction *executed,
                           wm_space space, wm_error *err)
{
    if (executed->sites[space] == WM_NONE) {
        char pc[24];
        snprintf(pc, sizeof pc, "0x%04" PRIx64, record->pc);
        const wm_site site = wm_sass_site(&executed->opcode, space);
        WM_TRY(wm_import_site(records->holder->import,
                              wm_span_of(record->has_pc ? pc : executed->name), 0, &site,
                              &executed->sites[space], err));
    }
    record->row.site = executed->sites[space];
    return WM_OK;
}

static uint32_t nonzero_lanes(const uint64_t addresses[WM_WARP_LANES])
{
    uint32_t mask = 0;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        mask |= (uint32_t)(addresses[lane] != 0) << lane;
    return mask;
}

/* The two records of a copy look alike, so their addresses decide. */
static wm_space space_of(const wm_sass_opcode *opcode, const wm_row *row)
{
    if (opcode->role != WM_SASS_ASYNC_COPY)
        return (wm_space)opcode->site.space;
    WM_FOR_EACH_BIT (lane, row->mask)
        if (row->addresses[lane] > UINT32_MAX)
            return WM_SPACE_GLOBAL;
    return WM_SPACE_SHARED;
}

/* In shared memory, 0 is both an inactive lane and an offset. It is taken as an offset where the
 * stride of the next two lanes leads to it, and in lane 0 if no other lane can be the active one.
 */
static uint32_t guess_shared_lanes(const wm_row *row)
{
    uint32_t mask = row->mask ? row->mask : 1;
    WM_FOR_EACH_BIT (lane, ~row->mask & row->mask >> 1 & row->mask >> 2)
        mask |= (uint32_t)(row->addresses[lane + 2] == 2 * row->addresses[lane + 1]) << lane;
    return mask;
}

/* Settles the row's mask and addresses, and returns its space. */
static wm_space resolve(const wm_sass_opcode *opcode, wm_sass_record *record,
                        wm_record_findings *findings)
{
    wm_row *row = &record->row;
    const bool is_matrix = wm_site_moves_matrices(&opcode->site);
    if (!record->has_mask) /* the whole warp takes part in a matrix instruction */
        row->mask = is_matrix ? UINT32_MAX : nonzero_lanes(row->addresses);
    const wm_space space = space_of(opcode, row);
    if (!record->has_mask && space == WM_SPACE_SHARED) {
        findings->doubtful_zeros += row->mask != UINT32_MAX;
        row->mask = guess_shared_lanes(row);
    }
    findings->only_zeros += !record->has_mask && !row->mask;
    row->mask &= opcode->addressing_lanes;
    if (space == WM_SPACE_SHARED)
        WM_FOR_EACH_BIT (lane, row->mask)
            row->addresses[lane] %= WM_SASS_WINDOW;
    return space;
}

static wm_status check_addresses(const wm_row *row, uint32_t width, wm_error *err)
{
    WM_FOR_EACH_BIT (lane, row->mask)
        if (row->addresses[lane] > UINT64_MAX - width + 1)
            return wm_fail(err, WM_ERR_INPUT,
                           "lane %u goes past the end of the address space; the trace is damaged",
                           lane);
    return WM_OK;
}

wm_status wm_records_add(wm_records *records, wm_held_launch *launch, wm_sass_record *record,
                         wm_error *err)
{
    wm_record_findings *findings = launch->details;
    uint32_t number = 0;
    WM_TRY(find_instruction(records, record, &number, err));
    instruction *executed = &records->instructions.items[number];
    const wm_sass_role role = executed->opcode.role;
    wm_row *row = &record->row;
    row->site = WM_NONE;
    if (role == WM_SASS_ACCESS || role == WM_SASS_GENERIC || role == WM_SASS_ASYNC_COPY) {
        const wm_space space = resolve(&executed->opcode, record, findings);
        WM_TRY(check_addresses(row, executed->opcode.site.width, err));
        if (row->mask)
            WM_TRY(find_site(records, record, executed, space, err));
    } else {
        row->mask = 0;
        wm_sass_tally_add(&findings->skipped, role, executed->name);
    }
    findings->records++;
    findings->generic += role == WM_SASS_GENERIC;
    findings->lacks_pc |= !record->has_pc;
    findings->lacks_mask |= !record->has_mask;
    return wm_holder_add(records->holder, launch, row, err);
}

void wm_records_free(wm_records *records)
{
    wm_index_free(&records->keys);
    free(records->instructions.items);
    wm_buffer_free(&records->key);
}

wm_status wm_records_annotate(const wm_held_launch *held, wm_launch *launch, wm_error *err)
{
    const wm_record_findings *findings = held->details;
    WM_TRY(wm_sass_tally_note(&findings->skipped, launch, err));
    if (!findings->records && !findings->unmatched)
        return wm_launch_note(launch, WM_NOTE_NOT_ANALYZED, err,
                              "the trace has no memory record of this launch");
    WM_TRY(wm_launch_note(
        launch, WM_NOTE_ASSUMED, err,
        "the trace has no barriers, constant loads or arithmetic, so time is "
        "that of the accesses alone%s%s",
        findings->lacks_pc ? "; it has no PCs, so a site is an opcode" : "",
        findings->lacks_mask ? "; it has no masks, so a lane with address 0 is inactive" : ""));
    if (held->numbering == WM_BY_LABEL)
        WM_TRY(wm_launch_note(launch, WM_NOTE_ASSUMED, err,
                              "the trace tells warps apart but does not place them in their block, "
                              "so they are numbered in order"));
    const wm_finding counted[] = {
        {findings->generic, WM_NOTE_ASSUMED,
         "generic accesses are taken to be global, since the trace has no base addresses"},
        {findings->doubtful_zeros, WM_NOTE_ASSUMED,
         "shared memory's figures are approximate, since some of its records have a 0 that could "
         "be an offset or an inactive lane"},
        {findings->only_zeros, WM_NOTE_NOT_ANALYZED,
         "the figures leave out global and local records in which every address is 0"},
        {findings->unmatched, WM_NOTE_NOT_ANALYZED,
         "the figures leave out records that match no access in the kernel's table of "
         "instructions, as those of a function that it calls"},
    };
    return wm_note_findings(launch, counted, WM_ARRAY_LEN(counted), err);
}
