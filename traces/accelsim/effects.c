#include "traces/accelsim/effects.h"

#include <stdlib.h>

typedef struct {
    wm_effects *effects;
    const wm_instruction *instruction;
    uint32_t mask;
} execution;

static inline wm_status add_operand(const execution *run, wm_step_operand operand, wm_error *err)
{
    return WM_PUSH(run->effects->batch.operands, operand) ? WM_OK : wm_fail_memory(err);
}

/* Replaces a loose shape with one that lasts, or else copies it to the batch. */
static wm_status keep_shape(const execution *run, const wm_shape **shape, wm_error *err)
{
    wm_effects *effects = run->effects;
    const uint32_t number = run->instruction->number;
    while (effects->histories.count <= number)
        if (!WM_PUSH(effects->histories, (wm_shape_history){0}))
            return wm_fail_memory(err);
    const wm_shape *kept =
        wm_shape_intern(&effects->shapes, *shape, &effects->histories.items[number]);
    if (kept)
        *shape = kept;
    return kept || WM_PUSH(effects->batch.loose, **shape) ? WM_OK : wm_fail_memory(err);
}

static inline wm_status issue(const execution *run, wm_space space, uint64_t address,
                              const wm_shape **shape, wm_error *err)
{
    wm_effects *effects = run->effects;
    const wm_instruction *instruction = run->instruction;
    if ((*shape)->id == WM_SHAPE_LOOSE)
        WM_TRY(keep_shape(run, shape, err));
    if (instruction->opcode.role == WM_SASS_ASYNC_COPY)
        effects->copy_halves[space]++;
    else if (space == WM_SPACE_GLOBAL && address == 0)
        effects->null_addresses++;
    if (instruction->opcode.role == WM_SASS_GENERIC && space == WM_SPACE_GLOBAL)
        effects->unresolved += !(effects->windows.shared && effects->windows.local);
    const bool is_loose = (*shape)->id == WM_SHAPE_LOOSE;
    return add_operand(
        run, (wm_step_operand){address, is_loose ? NULL : *shape, is_loose, (uint8_t)space}, err);
}

/* Gives the space of one of the lanes' addresses, and makes it an offset if the space has those. */
static wm_space resolve(const execution *run, const wm_lanes *lanes, uint64_t *address)
{
    const wm_sass_opcode *opcode = &run->instruction->opcode;
    if (opcode->role == WM_SASS_GENERIC)
        return wm_sass_resolve(run->effects->windows, address);
    /* The two lines of a copy look alike, and either may have been deleted, so addresses decide.
     * The highest does, since a lane that only fills in zeros may point anywhere. */
    const bool is_shared_half = opcode->role == WM_SASS_ASYNC_COPY && lanes->highest <= UINT32_MAX;
    if (opcode->site.space != WM_SPACE_SHARED && !is_shared_half)
        return (wm_space)opcode->site.space;
    *address %= WM_SASS_WINDOW;
    return WM_SPACE_SHARED;
}

/* Lanes of one instruction can be in different spaces, and each space makes a request. */
static wm_status issue_by_lane(const execution *run, const wm_lanes *lanes, wm_error *err)
{
    uint64_t addresses[WM_WARP_LANES] = {0};
    uint32_t masks[WM_SPACE_LOCAL + 1] = {0};
    WM_FOR_EACH_BIT (lane, lanes->shape->mask) {
        addresses[lane] = lanes->lowest + lanes->shape->offsets[lane];
        masks[resolve(run, lanes, &addresses[lane])] |= 1U << lane;
    }
    /* Shared memory goes first, so that the destination ends up waiting for the slowest part. */
    static const wm_space order[] = {WM_SPACE_SHARED, WM_SPACE_LOCAL, WM_SPACE_GLOBAL};
    for (size_t i = 0; i < WM_ARRAY_LEN(order); i++) {
        if (!masks[order[i]])
            continue;
        wm_shape loose;
        const uint64_t base = wm_shape_from_addresses(&loose, masks[order[i]], addresses);
        WM_TRY(issue(run, order[i], base, &(const wm_shape *){&loose}, err));
    }
    return WM_OK;
}

static wm_status access_memory(const execution *run, wm_span rest, wm_error *err)
{
    const wm_sass_opcode *opcode = &run->instruction->opcode;
    wm_lanes lanes;
    WM_TRY(wm_lanes_read(&run->effects->lane_reader, rest, run->mask, opcode->addressing_lanes,
                         &lanes, err));
    if (!lanes.shape)
        return WM_OK;
    if (lanes.highest > UINT64_MAX - (WM_MAX(opcode->site.width, 1U) - 1))
        return wm_fail(err, WM_ERR_INPUT,
                       "a lane goes past the end of the address space; the trace is damaged");
    /* Where the lowest and the highest lane fare alike, and no window fits between, all do. */
    uint64_t lowest = lanes.lowest;
    uint64_t highest = lanes.highest;
    const uint64_t extent = highest - lowest;
    const wm_space space = resolve(run, &lanes, &lowest);
    if (space != resolve(run, &lanes, &highest) || highest - lowest != extent ||
        (opcode->role == WM_SASS_GENERIC && extent >= WM_SASS_WINDOW))
        return issue_by_lane(run, &lanes, err);
    const wm_shape *shape = lanes.shape;
    WM_TRY(issue(run, space, lowest, &shape, err));
    if (shape != lanes.shape)
        wm_lanes_remember(&lanes, shape);
    return WM_OK;
}

static void skip(const execution *run, wm_sass_role role)
{
    wm_sass_tally_add(&run->effects->skipped, role, run->instruction->name);
}

static wm_status transfer_in_bulk(const execution *run, const char *at, wm_error *err)
{
    wm_transfer *transfer = &run->effects->transfer;
    WM_TRY(wm_transfer_read(transfer, run->instruction->width, at, err));
    if (transfer->lacks_addresses)
        skip(run, WM_SASS_BULK);
    else
        run->effects->transfers++;
    wm_shape loose;
    for (uint64_t base = 0; wm_transfer_next(transfer, &loose, &base);)
        WM_TRY(issue(run, WM_SPACE_GLOBAL, base, &(const wm_shape *){&loose}, err));
    return WM_OK;
}

wm_status wm_effects_apply(wm_effects *effects, const wm_instruction *instruction, uint32_t mask,
                           wm_span rest, wm_error *err)
{
    const execution run = {effects, instruction, mask};
    const wm_sass_role role = instruction->opcode.role;
    const bool accesses =
        role == WM_SASS_ACCESS || role == WM_SASS_GENERIC || role == WM_SASS_ASYNC_COPY;
    if (accesses && instruction->width)
        return access_memory(&run, rest, err);
    if (role == WM_SASS_BULK)
        return transfer_in_bulk(&run, rest.start, err);
    if (role == WM_SASS_BARRIER) { /* its number and thread count cannot be relied on */
        effects->barriers++;
        return add_operand(&run, (wm_step_operand){.space = WM_SPACE_SHARED}, err);
    }
    if (role == WM_SASS_AWAIT) {
        uint64_t pending = 0;
        const bool is_given = wm_scan_decimal(&rest.start, &pending);
        return add_operand(&run, (wm_step_operand){.address = is_given ? pending : 0}, err);
    }
    if (role != WM_SASS_PLAIN || instruction->width)
        skip(&run, accesses ? WM_SASS_ACCESS : role);
    return WM_OK;
}

void wm_effects_free(wm_effects *effects)
{
    wm_step_batch_free(&effects->batch);
    wm_shape_table_free(&effects->shapes);
    free(effects->histories.items);
    free(effects->transfer.units.items);
    wm_lane_reader_free(&effects->lane_reader);
}
