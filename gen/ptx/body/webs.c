/* Splits each register into webs: a read belongs with every write that can reach it. One register
 * is followed at a time, so memory does not grow with blocks times registers. */
#include <stdlib.h>

#include "gen/ptx/body/graph.h"

/* Edges to follow in all. The registers that are left after that stay whole. */
enum { MOST_STEPS = 1 << 24 };

typedef struct {
    wm_ptx_operand *operand;
    uint32_t block;
    bool reads, writes;
} mention;

/* What a block is to the register at hand, if `reg` is that. */
typedef struct {
    uint32_t reg;
    uint32_t last;    /* its last mention, or a read that the value goes on to */
    uint32_t exposed; /* a read of the value that comes in */
} block_state;

typedef struct {
    wm_ptx_draft *draft;
    WM_VECTOR(mention) mentions; /* in the order in which they happen */
    wm_ptx_lists by_register, incoming;
    uint32_t *webs; /* sets of mentions */
    block_state *states;
    uint32_t *stack;
    uint32_t stacked, steps;
} splitter;

static void add_mention(splitter *s, const wm_ptx_operand *reg, uint32_t block, bool reads,
                        bool writes)
{
    const mention added = {(wm_ptx_operand *)reg, block, reads, writes};
    wm_ptx_draft_check(s->draft, WM_PUSH(s->mentions, added));
}

static void list_mentions(splitter *s)
{
    const wm_ptx_body *body = s->draft->body;
    for (uint32_t number = 0; number < body->blocks.count; number++) {
        const wm_ptx_block *block = &body->blocks.items[number];
        for (uint32_t i = 0; i < block->count; i++) {
            const wm_ptx_instr *instr = &block->instrs[i];
            WM_PTX_FOR_EACH_READ (reg, instr)
                add_mention(s, reg, number, true, false);
            WM_PTX_FOR_EACH_WRITE (reg, instr)
                add_mention(s, reg, number, wm_ptx_reads_results(instr), true);
        }
        if (block->condition.kind == WM_PTX_REGISTER)
            add_mention(s, &block->condition, number, true, false);
    }
}

static void join(const splitter *s, uint32_t one, uint32_t other)
{
    one = wm_ptx_set_root(s->webs, one);
    other = wm_ptx_set_root(s->webs, other);
    if (one != other)
        s->webs[WM_MAX(one, other)] = WM_MIN(one, other);
}

static void expose(splitter *s, uint32_t block, uint32_t read)
{
    s->states[block].exposed = read;
    s->stack[s->stacked++] = block;
}

static void join_within_blocks(splitter *s, uint32_t reg)
{
    for (uint32_t at = s->by_register.first[reg]; at != WM_NONE; at = s->by_register.next[at]) {
        const mention *here = &s->mentions.items[at];
        block_state *state = &s->states[here->block];
        if (here->reads && state->reg == reg)
            join(s, state->last, at);
        else if (here->reads)
            expose(s, here->block, at);
        state->reg = reg;
        state->last = at;
    }
}

static void join_across_blocks(splitter *s, uint32_t reg)
{
    while (s->stacked > 0) {
        const uint32_t block = s->stack[--s->stacked], read = s->states[block].exposed;
        for (uint32_t edge = s->incoming.first[block]; edge != WM_NONE;
             edge = s->incoming.next[edge]) {
            block_state *before = &s->states[edge / 2];
            s->steps++;
            if (before->reg == reg) {
                join(s, before->last, read);
            } else {
                *before = (block_state){.reg = reg, .last = read};
                expose(s, edge / 2, read);
            }
        }
    }
}

static void find_webs(splitter *s, uint32_t reg)
{
    const uint32_t first = s->by_register.first[reg];
    uint32_t writes = 0;
    for (uint32_t at = first; at != WM_NONE; at = s->by_register.next[at])
        writes += s->mentions.items[at].writes;
    if (writes > 1 && s->steps < MOST_STEPS) {
        join_within_blocks(s, reg);
        join_across_blocks(s, reg);
        return;
    }
    for (uint32_t at = first; at != WM_NONE; at = s->by_register.next[at])
        join(s, first, at);
}

/* A web's root is its first mention, so that has its number before the others need it. */
static void renumber(splitter *s)
{
    wm_ptx_draft *draft = s->draft;
    uint32_t *numbers = wm_ptx_draft_table(draft, s->mentions.count);
    wm_ptx_register *old = draft->body->registers.items;
    memset(&draft->body->registers, 0, sizeof draft->body->registers);
    for (uint32_t at = 0; at < s->mentions.count && draft->status == WM_OK; at++) {
        const uint32_t root = wm_ptx_set_root(s->webs, at);
        const wm_ptx_type type = old[s->mentions.items[at].operand->index].type;
        numbers[at] = root == at ? wm_ptx_draft_register(draft, type).index : numbers[root];
    }
    for (uint32_t at = 0; at < s->mentions.count && draft->status == WM_OK; at++)
        s->mentions.items[at].operand->index = numbers[at];
    free(old);
}

void wm_ptx_split_registers(wm_ptx_draft *draft)
{
    const size_t blocks = draft->body->blocks.count, registers = draft->body->registers.count;
    splitter s = {.draft = draft,
                  .incoming = wm_ptx_incoming_edges(draft),
                  .states = wm_arena_alloc(&draft->scratch, blocks, sizeof *s.states),
                  .stack = wm_ptx_draft_table(draft, blocks)};
    list_mentions(&s);
    s.by_register = wm_ptx_lists_make(draft, registers, s.mentions.count);
    s.webs = wm_ptx_draft_table(draft, s.mentions.count);
    if (wm_ptx_draft_check(draft, s.states)) {
        for (size_t i = 0; i < blocks; i++)
            s.states[i].reg = WM_NONE;
        for (uint32_t at = (uint32_t)s.mentions.count; at-- > 0;)
            wm_ptx_lists_add(&s.by_register, s.mentions.items[at].operand->index, at);
        for (uint32_t at = 0; at < s.mentions.count; at++) {
            const uint32_t reg = s.mentions.items[at].operand->index;
            if (s.by_register.first[reg] == at)
                find_webs(&s, reg);
        }
        renumber(&s);
    }
    free(s.mentions.items);
}
