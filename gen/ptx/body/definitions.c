/* Finds the registers that hold one instruction's value wherever they are read. */
#include "gen/ptx/body.h"

typedef struct {
    const wm_ptx_subtree *written_in;
    bool is_spoiled;
} register_state;

/* A dominator comes before its blocks, so one pass each way does it. */
void wm_ptx_number_subtrees(const wm_ptx_body *body, wm_ptx_subtree *tree, uint32_t *next_free)
{
    const wm_ptx_block *blocks = body->blocks.items;
    const uint32_t count = (uint32_t)body->blocks.count;
    for (uint32_t i = 0; i < count; i++)
        tree[i] = (wm_ptx_subtree){0, 1};
    for (uint32_t i = count; i-- > 1;)
        tree[blocks[i].dominator].count += tree[i].count;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0) {
            tree[i].first = next_free[blocks[i].dominator];
            next_free[blocks[i].dominator] += tree[i].count;
        }
        next_free[i] = tree[i].first + 1;
    }
}

static void note_read(wm_ptx_register *reg, register_state *state, const wm_ptx_subtree *here)
{
    const wm_ptx_subtree *writer = state->written_in;
    reg->use_count++;
    state->is_spoiled |= !writer || here->first - writer->first >= writer->count;
}

static void scan_block(wm_ptx_register *registers, register_state *states,
                       const wm_ptx_block *block, const wm_ptx_subtree *here)
{
    for (uint32_t i = 0; i < block->count; i++) {
        const wm_ptx_instr *instr = &block->instrs[i];
        WM_PTX_FOR_EACH_READ (reg, instr)
            note_read(&registers[reg->index], &states[reg->index], here);
        WM_PTX_FOR_EACH_WRITE (reg, instr) {
            states[reg->index].is_spoiled |= states[reg->index].written_in != NULL;
            states[reg->index].written_in = here;
            registers[reg->index].definition = instr;
        }
    }
    if (block->condition.kind == WM_PTX_REGISTER)
        note_read(&registers[block->condition.index], &states[block->condition.index], here);
}

wm_status wm_ptx_body_find_definitions(wm_ptx_body *body, wm_error *err)
{
    wm_ptx_register *registers = body->registers.items;
    wm_arena scratch = {0};
    wm_ptx_subtree *trees = wm_arena_alloc(&scratch, body->blocks.count, sizeof *trees);
    register_state *states = wm_arena_alloc(&scratch, body->registers.count, sizeof *states);
    uint32_t *next_free = wm_arena_alloc(&scratch, body->blocks.count, sizeof *next_free);
    const bool allocated = trees && states && next_free;
    if (allocated) {
        wm_ptx_number_subtrees(body, trees, next_free);
        for (size_t i = 0; i < body->registers.count; i++)
            registers[i] = (wm_ptx_register){.type = registers[i].type};
        for (size_t i = 0; i < body->blocks.count; i++)
            scan_block(registers, states, &body->blocks.items[i], &trees[i]);
        for (size_t i = 0; i < body->registers.count; i++)
            if (states[i].is_spoiled)
                registers[i].definition = NULL;
    }
    wm_arena_free(&scratch);
    return allocated ? WM_OK : wm_fail_memory(err);
}
