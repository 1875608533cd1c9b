#include "traces/accelsim/effects.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The digit in front of a line's addresses. */
enum { MODE_LIST, MODE_STRIDE, MODE_DELTAS };

typedef struct {
    wm_effects *effects;
    wm_traced_warp *warp;
    wm_instruction *instruction;
    uint32_t mask;
    uint64_t mode, first, stride;
} execution;

static int compare_with_copy(const void *address, const void *copy)
{
    const uint64_t wanted = *(const uint64_t *)address;
    const wm_array *array = copy;
    return wanted < array->address ? -1 : wanted - array->address >= array->bytes;
}

static wm_status find_array(const wm_effects *effects, uint64_t address, uint32_t *number,
                            wm_error *err)
{
    const wm_accelsim_copies *copies = effects->copies;
    const wm_array *copy = copies->count ? bsearch(&address, copies->items, copies->count,
                                                   sizeof *copy, compare_with_copy)
                                         : NULL;
    if (!copy)
        return WM_OK;
    char name[24];
    snprintf(name, sizeof name, "0x%" PRIx64, copy->address);
    return wm_import_array(effects->import, wm_span_of(name), copy, number, err);
}

static wm_status add_site(const execution *run, wm_space space, uint64_t address, wm_error *err)
{
    wm_instruction *instruction = run->instruction;
    wm_site site = wm_sass_site(&instruction->opcode, space);
    site.location = instruction->location;
    if (space == WM_SPACE_GLOBAL)
        WM_TRY(find_array(run->effects, address, &site.array, err));
    char id[24];
    snprintf(id, sizeof id, "0x%04" PRIx64, instruction->pc);
    return wm_import_site(run->effects->import, wm_span_of(id), instruction->opcode_number, &site,
                          &instruction->sites[space], err);
}

/* Issues a request, or a barrier if *shape is NULL. A loose shape is replaced if it can be kept. */
static wm_status issue(const execution *run, wm_space space, uint64_t address,
                       const wm_shape **shape, wm_error *err)
{
    wm_effects *effects = run->effects;
    const wm_instruction *instruction = run->instruction;
    if (instruction->sites[space] == WM_NONE)
        WM_TRY(add_site(run, space, address, err));
    const uint32_t site = instruction->sites[space];
    if (*shape && (*shape)->id == WM_SHAPE_LOOSE)
        *shape = wm_import_shape(effects->import, site, *shape);
    effects->null_addresses += space == WM_SPACE_GLOBAL && address == 0;
    if (instruction->opcode.role == WM_SASS_ASYNC_COPY)
        effects->copy_halves[space]++;
    const wm_event event = {.address = address, .shape = *shape, .site = site};
    return wm_traced_warp_issue(run->warp, effects->import, instruction, event, err);
}

/* The two lines of a copy look alike, and either may have been deleted, so its address decides. */
static wm_space space_of(const execution *run)
{
    const wm_sass_opcode *opcode = &run->instruction->opcode;
    return opcode->role == WM_SASS_ASYNC_COPY && run->first <= UINT32_MAX
               ? WM_SPACE_SHARED
               : (wm_space)opcode->site.space;
}

/* Whether the first address is the base, and the mask and the stride alone give the shape. */
static bool is_plainly_strided(const execution *run)
{
    const uint64_t limit = space_of(run) == WM_SPACE_SHARED ? WM_SASS_WINDOW : INT64_MAX;
    return run->mode == MODE_STRIDE && run->instruction->opcode.role != WM_SASS_GENERIC &&
           run->stride <= UINT32_MAX && run->first < limit &&
           run->first + run->stride * (WM_WARP_LANES - 1) < limit;
}

static wm_status issue_lanes(const execution *run, wm_space space, uint32_t mask,
                             uint64_t addresses[WM_WARP_LANES], wm_error *err)
{
    if (!mask)
        return WM_OK;
    if (space == WM_SPACE_SHARED)
        WM_FOR_EACH_BIT (lane, mask)
            addresses[lane] %= WM_SASS_WINDOW;
    wm_shape loose;
    const wm_shape *shape = &loose;
    WM_TRY(issue(run, space, wm_shape_from_addresses(&loose, mask, addresses), &shape, err));
    if (shape != &loose && is_plainly_strided(run)) {
        run->instruction->strided = shape;
        run->instruction->strided_mask = run->mask;
        run->instruction->stride = run->stride;
    }
    return WM_OK;
}

/* Lanes of one instruction can be in different spaces, and each space makes a request. */
static wm_status issue_generic(const execution *run, uint64_t addresses[WM_WARP_LANES],
                               wm_error *err)
{
    const wm_sass_windows windows = run->effects->windows;
    uint32_t masks[WM_SPACE_LOCAL + 1] = {0};
    WM_FOR_EACH_BIT (lane, run->mask)
        masks[wm_sass_resolve(windows, &addresses[lane])] |= 1U << lane;
    run->effects->unresolved += masks[WM_SPACE_GLOBAL] && !(windows.shared && windows.local);
    /* Shared memory goes first, so that the destination ends up waiting for the slowest part. */
    static const wm_space order[] = {WM_SPACE_SHARED, WM_SPACE_LOCAL, WM_SPACE_GLOBAL};
    for (size_t i = 0; i < WM_ARRAY_LEN(order); i++)
        WM_TRY(issue_lanes(run, order[i], masks[order[i]], addresses, err));
    return WM_OK;
}

static wm_status scan_lanes(const execution *run, const char **at,
                            uint64_t addresses[WM_WARP_LANES], wm_error *err)
{
    uint64_t address = addresses[wm_lowest_bit(run->mask)] = run->first;
    WM_FOR_EACH_BIT (lane, run->mask & (run->mask - 1)) {
        uint64_t step = run->stride;
        if (run->mode == MODE_LIST ? !wm_scan_address(at, &address)
                                   : run->mode == MODE_DELTAS && !wm_scan_signed(at, &step))
            return wm_scan_fail(*at, "an address for each active lane", err);
        addresses[lane] = address += step;
    }
    return WM_OK;
}

/* What follows the addresses is not needed, but it shows whether their number was right. An
 * immediate looks like one more delta. */
static wm_status check_trailer(const execution *run, const char *at, wm_error *err)
{
    wm_effects *effects = run->effects;
    if (*at == '\n' && run->mode == MODE_DELTAS && effects->trailers == WM_TRAILERS_ALWAYS)
        return wm_scan_fail(at, "an address for each active lane and then an immediate", err);
    effects->surplus_addresses +=
        *at != '\n' && run->mode != MODE_STRIDE && effects->trailers == WM_TRAILERS_NEVER;
    return WM_OK;
}

/* addresses: 0 ADDRESS... | 1 ADDRESS STRIDE | 2 ADDRESS DELTA... */
static wm_status access_memory(execution *run, const char *at, wm_error *err)
{
    const wm_instruction *instruction = run->instruction;
    const char *const start = at;
    if (!wm_scan_decimal(&at, &run->mode) || run->mode > MODE_DELTAS)
        return wm_scan_fail(start, "an address mode of 0, 1 or 2", err);
    if (!wm_scan_address(&at, &run->first))
        return wm_scan_fail(at, "an address", err);
    if (run->mode == MODE_STRIDE && !wm_scan_signed(&at, &run->stride))
        return wm_scan_fail(at, "a stride", err);

    const wm_shape *shape = instruction->strided;
    if (shape && instruction->strided_mask == run->mask && instruction->stride == run->stride &&
        is_plainly_strided(run)) {
        return issue(run, space_of(run), run->first, &shape, err);
    }
    uint64_t addresses[WM_WARP_LANES] = {0};
    WM_TRY(scan_lanes(run, &at, addresses, err));
    WM_TRY(check_trailer(run, at, err));
    if (instruction->opcode.role == WM_SASS_GENERIC)
        return issue_generic(run, addresses, err);
    return issue_lanes(run, space_of(run), run->mask & instruction->opcode.addressing_lanes,
                       addresses, err);
}

wm_status wm_effects_apply(wm_effects *effects, wm_traced_warp *warp, wm_instruction *instruction,
                           uint32_t mask, const char *at, wm_error *err)
{
    execution run = {.effects = effects, .warp = warp, .instruction = instruction, .mask = mask};
    wm_sass_role role = instruction->opcode.role;
    uint64_t immediate = 0;
    switch (role) {
    case WM_SASS_ACCESS:
    case WM_SASS_GENERIC:
    case WM_SASS_ASYNC_COPY:
        if (instruction->has_addresses)
            return access_memory(&run, at, err);
        role = WM_SASS_ACCESS;
        break;
    case WM_SASS_BARRIER: /* its number and thread count are not in the trace */
        return issue(&run, WM_SPACE_SHARED, 0, &(const wm_shape *){NULL}, err);
    case WM_SASS_COMMIT:
        wm_traced_warp_close_group(warp);
        return WM_OK;
    case WM_SASS_AWAIT:
        wm_traced_warp_await_groups(warp, wm_scan_decimal(&at, &immediate) ? immediate : 0);
        return WM_OK;
    case WM_SASS_NO_DATA:
        return WM_OK;
    case WM_SASS_PLAIN:
        if (!instruction->has_addresses)
            return WM_OK;
        break;
    default:
        break;
    }
    if (effects->skipped[role].count++ == 0)
        effects->skipped[role].first = instruction->name;
    return WM_OK;
}
