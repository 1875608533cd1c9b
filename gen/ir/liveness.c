#include "gen/ir/liveness.h"

#include <string.h>

enum { MOST_WORDS = 1 << 21, MOST_PASSES = 64 };

/* Gives a bit to each register that some block reads before writing it. Returns how many. */
static uint32_t number_registers(const wm_program *program, const wm_flow *flow,
                                 const wm_slice *slice, uint32_t *written_in, uint32_t *bit_of)
{
    uint32_t bits = 0;
    memset(bit_of, 0xff, program->registers.count * sizeof *bit_of);
    for (uint32_t at = 0; at < program->instrs.count; at++) {
        const wm_instr *instr = &program->instrs.items[at];
        const uint32_t block = flow->block_of[at] + 1;
        if (!slice->needed[at])
            continue;
        for (uint32_t i = 0; i < wm_opcode_operands(instr->op); i++) {
            const wm_reg reg = instr->in[i];
            if (written_in[reg] != block && bit_of[reg] == WM_NONE &&
                !program->registers.items[reg].is_constant)
                bit_of[reg] = bits++;
        }
        written_in[instr->to] = block;
    }
    return bits;
}

static void set_bit(uint64_t *set, uint32_t bit, bool value)
{
    if (bit != WM_NONE)
        set[bit / 64] = (set[bit / 64] & ~(UINT64_C(1) << bit % 64)) | (uint64_t)value << bit % 64;
}

/* Works out a block's set from its successors'. Returns whether it changed. */
static bool update_block(const wm_program *program, const wm_flow *flow, const wm_slice *slice,
                         wm_liveness *liveness, uint32_t number, uint64_t *live)
{
    const wm_basic_block *block = &flow->blocks[number];
    const size_t words = liveness->words;
    memset(live, 0, words * sizeof *live);
    for (uint32_t i = 0; i < 2; i++)
        for (size_t word = 0; block->next[i] != WM_NONE && word < words; word++)
            live[word] |= liveness->sets[block->next[i] * words + word];
    for (uint32_t at = block->end; at-- > block->first;) {
        const wm_instr *instr = &program->instrs.items[at];
        if (!slice->needed[at])
            continue;
        set_bit(live, liveness->bit_of[instr->to], false);
        for (uint32_t i = 0; i < wm_opcode_operands(instr->op); i++)
            set_bit(live, liveness->bit_of[instr->in[i]], true);
    }
    uint64_t *set = &liveness->sets[number * words];
    const bool changed = memcmp(set, live, words * sizeof *live) != 0;
    memcpy(set, live, words * sizeof *live);
    return changed;
}

/* A register is surely dead after its last use, and after the loops around that. */
static bool find_last_blocks(const wm_program *program, const wm_flow *flow, const wm_slice *slice,
                             wm_arena *arena, wm_liveness *liveness)
{
    uint32_t *returns_from = wm_arena_alloc(arena, flow->count, sizeof *returns_from);
    liveness->sets = NULL;
    liveness->last_block = wm_arena_alloc(arena, (size_t)64 * liveness->words, sizeof(uint32_t));
    if (!returns_from || !liveness->last_block)
        return false;
    uint32_t lowest = WM_NONE;
    for (uint32_t block = flow->count, last = 0; block-- > 0;) {
        last = block < lowest ? block : last;
        lowest = WM_MIN(lowest, flow->blocks[block].next[1]);
        returns_from[block] = last;
    }
    for (uint32_t at = 0; at < program->instrs.count; at++) {
        const wm_instr *instr = &program->instrs.items[at];
        for (uint32_t i = 0; slice->needed[at] && i < wm_opcode_operands(instr->op); i++)
            if (liveness->bit_of[instr->in[i]] != WM_NONE)
                liveness->last_block[liveness->bit_of[instr->in[i]]] =
                    returns_from[flow->block_of[at]];
    }
    return true;
}

bool wm_liveness_find(const wm_program *program, const wm_flow *flow, const wm_slice *slice,
                      wm_arena *arena, wm_liveness *liveness)
{
    const size_t registers = program->registers.count;
    uint32_t *written_in = wm_arena_alloc(arena, registers, sizeof *written_in);
    *liveness = (wm_liveness){.bit_of = wm_arena_alloc(arena, registers, sizeof(uint32_t))};
    if (!written_in || !liveness->bit_of)
        return false;
    liveness->words = number_registers(program, flow, slice, written_in, liveness->bit_of) / 64 + 1;
    const size_t words = (size_t)flow->count * liveness->words;
    if (words > MOST_WORDS)
        return find_last_blocks(program, flow, slice, arena, liveness);
    uint64_t *scratch = wm_arena_alloc(arena, liveness->words, sizeof *scratch);
    liveness->sets = wm_arena_alloc(arena, words, sizeof *liveness->sets);
    if (!scratch || !liveness->sets)
        return false;
    bool changed = true;
    for (uint32_t pass = 0; changed && pass < MOST_PASSES; pass++) {
        changed = false;
        for (uint32_t block = flow->count; block-- > 0;)
            changed |= update_block(program, flow, slice, liveness, block, scratch);
    }
    return !changed || find_last_blocks(program, flow, slice, arena, liveness);
}
