/* The steps on memories' contents, which go thread by thread. */
#include "gen/exec/executor.h"
#include "gen/ir/mbarrier.h"

static uint64_t updated(const wm_step *step, uint64_t old, uint64_t value, uint64_t expected)
{
    static const wm_opcode opcodes[] = {
        [WM_ATOMIC_ADD] = WM_IR_ADD, [WM_ATOMIC_SUB] = WM_IR_SUB, [WM_ATOMIC_MIN] = WM_IR_MIN,
        [WM_ATOMIC_MAX] = WM_IR_MAX, [WM_ATOMIC_AND] = WM_IR_AND, [WM_ATOMIC_OR] = WM_IR_OR,
        [WM_ATOMIC_XOR] = WM_IR_XOR};
    switch (step->from) {
    case WM_ATOMIC_EXCHANGE:
        return value;
    case WM_ATOMIC_COMPARE_EXCHANGE:
        return wm_extend(step->type, old) == wm_extend(step->type, expected) ? value : old;
    case WM_ATOMIC_INCREMENT:
        return old >= wm_extend(step->type, value) ? 0 : old + 1;
    case WM_ATOMIC_DECREMENT:
        return old == 0 || old > wm_extend(step->type, value) ? value : old - 1;
    case WM_ATOMIC_ARRIVE:
        return wm_mbarrier_after(old, value);
    default:
        return wm_evaluate(opcodes[step->from], step->type, step->type, old, value, 0);
    }
}

static uint64_t worst_doubt(uint64_t bytes)
{
    uint64_t worst = 0;
    for (; bytes; bytes >>= 8)
        worst = WM_MAX(worst, bytes & UINT8_MAX);
    return worst * (UINT64_MAX / UINT8_MAX);
}

static uint64_t result_of(const wm_step *step, uint64_t value)
{
    return step->op == WM_IR_READ_DOUBT ? worst_doubt(value) : value;
}

/* Index arrays are nearly always of this kind, and need none of the overlay's work. */
static void read_unwritten(const wm_memory *memory, const wm_step *step,
                           const wm_thread_group *group, wm_lane_input address, uint64_t *results)
{
    const wm_contents own = memory->contents;
    const uint32_t bytes = wm_type_bits(step->type) / 8;
    const uint64_t end = memory->bytes < bytes ? 0 : memory->bytes - bytes + 1;
    const uint64_t base = address.base + step->offset;
    WM_FOR_EACH_BIT (warp, group->warps)
        WM_FOR_EACH_BIT (lane, group->lanes[warp]) {
            const uint32_t t = warp * WM_WARP_LANES + lane;
            const uint64_t offset = base + address.lanes[t];
            results[t] = offset < end ? own.read(own.context, offset, bytes) : 0;
        }
}

static wm_status touch_in_thread(wm_running_block *block, wm_overlay *overlay,
                                 const wm_element *element, const wm_step *step, uint32_t thread,
                                 uint64_t *result, wm_error *err)
{
    uint64_t *word = wm_overlay_at_hand(overlay, element);
    const uint64_t shift = 8 * (element->offset % WM_OVERLAY_WORD_BYTES);
    const uint64_t mask = wm_low_bits(8 * element->bytes);
    *result = result_of(step, word ? *word >> shift & mask : wm_overlay_read(overlay, element));
    if (!wm_opcode_writes_memory(step->op))
        return WM_OK;
    uint64_t value = wm_value_in_thread(block->slots[step->in[1]].value, thread);
    if (step->op == WM_IR_UPDATE)
        value = updated(step, *result, value,
                        wm_value_in_thread(block->slots[step->in[2]].value, thread));
    const uint64_t change = (value ^ *result) & mask;
    block->groups.has_news |= change != 0;
    if (word)
        *word ^= change << shift;
    return word || !change ? WM_OK : wm_overlay_write(overlay, element, value, err);
}

wm_status wm_touch_contents(wm_executor *executor, wm_running_block *block, const wm_step *step,
                            wm_value *result, wm_error *err)
{
    const wm_program_kernel *kernel = executor->kernel;
    const wm_memory *memory = &kernel->program.memories.items[step->detail];
    const bool by_thread = memory->space == WM_SPACE_LOCAL;
    wm_overlay *overlay =
        memory->space == WM_SPACE_SHARED || by_thread ? &block->overlay : &executor->global_overlay;
    const wm_value address = block->slots[step->in[0]].value;
    wm_element element = {.number = step->detail,
                          .memory = memory,
                          .offset = address.base + step->offset,
                          .bytes = wm_type_bits(step->type) / 8};
    if (!address.spread && !by_thread && !wm_opcode_writes_memory(step->op)) {
        *result = (wm_value){result_of(step, wm_overlay_read(overlay, &element)), NULL};
        return WM_OK;
    }

    const wm_thread_group *group = &block->groups.running;
    const wm_spread_pool *pool = &executor->computer.pool;
    *result = (wm_value){0, pool->scratch};
    if (!kernel->plan.slice.memory_written[step->detail]) {
        read_unwritten(memory, step, group, wm_value_lanes(pool, address), pool->scratch->lanes);
        return WM_OK;
    }
    WM_FOR_EACH_BIT (warp, group->warps)
        WM_FOR_EACH_BIT (lane, group->lanes[warp]) {
            const uint32_t t = warp * WM_WARP_LANES + lane;
            element.copy = by_thread ? t : 0;
            element.offset = wm_value_in_thread(address, t) + step->offset;
            WM_TRY(
                touch_in_thread(block, overlay, &element, step, t, &pool->scratch->lanes[t], err));
        }
    return WM_OK;
}
