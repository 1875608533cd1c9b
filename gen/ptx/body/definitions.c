/* Finds the registers that hold one instruction's value wherever they are read. */
#include "gen/ptx/body.h"

/* The blocks that one dominates are numbered from its `first` on. */
typedef struct {
    uint32_t first, count, unused;
} subtree;

typedef struct {
    const subtree *written_in;
    bool is_spoiled;
} register_state;

/* A dominator comes before its blocks, so one pass each way does it. */
static void number_subtrees(const wm_ptx_body *body, subtree *trees)
{
    for (size_t i = body->blocks.count; i-- > 0;) {
        trees[i].count++;
        if (i > 0)
            trees[body->blocks.items[i].dominator].count += trees[i].count;
    }
    for (size_t i = 0; i < body->blocks.count; i++) {
        if (i > 0) {
            subtree *above = &trees[body->blocks.items[i].dominator];
            trees[i].first = above->unused;
            above->unused += trees[i].count;
        }
        trees[i].unused = trees[i].first + 1;
    }
}

static void note_read(wm_ptx_register *reg, register_state *state, const subtree *here)
{
    const subtree *writer = state->written_in;
    reg->use_count++;
    state->is_spoiled |= !writer || here->first - writer->first >= writer->count;
}

static void scan_block(wm_ptx_register *registers, register_state *states,
                       const wm_ptx_block *block, const subtree *here)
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
    subtree *trees = wm_arena_alloc(&scratch, body->blocks.count, sizeof *trees);
    register_state *states = wm_arena_alloc(&scratch, body->registers.count, sizeof *states);
    const bool allocated = trees && states;
    if (allocated) {
        number_subtrees(body, trees);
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
