/* ptxas has no alias analysis: a store to a space ends what it knows of that whole space. */
#include "gen/ptx/assembler/accesses.h"

#include <stdlib.h>

enum { IS_LOOP = 1 << WM_PTX_SPACE_COUNT };

typedef struct {
    wm_ptx_accesses *found;
    wm_ptx_numbering numbering;
    uint32_t contents[WM_PTX_SPACE_COUNT], runs[WM_PTX_SPACE_COUNT];
} walk;

static void count_up(uint32_t *counters, uint32_t spaces)
{
    WM_FOR_EACH_BIT (space, spaces & WM_PTX_ALL_SPACES)
        counters[space]++;
}

/* In a loop with several ways in, the order of the blocks says too little: each stands alone. */
static void number_subtrees(const wm_ptx_body *body, wm_ptx_subtree *tree, uint32_t *next_free)
{
    const wm_ptx_block *blocks = body->blocks.items;
    const uint32_t count = (uint32_t)body->blocks.count;
    bool is_tangled = false;
    for (uint32_t i = 0; i < count; i++) {
        tree[i] = (wm_ptx_subtree){i, 1};
        is_tangled |= blocks[i].is_entered_backward;
    }
    if (!is_tangled)
        wm_ptx_number_subtrees(body, tree, next_free);
}

/* For the first block of each loop, IS_LOOP and the spaces that the loop writes. */
static void find_loop_writes(const wm_ptx_body *body, uint32_t *loops)
{
    uint32_t past_latest_writer[WM_PTX_SPACE_COUNT] = {0};
    for (uint32_t b = 0; b < body->blocks.count; b++) {
        const wm_ptx_block *block = &body->blocks.items[b];
        loops[b] = 0;
        for (uint32_t i = 0; i < block->count; i++)
            WM_FOR_EACH_BIT (space, wm_ptx_spaces_written(&block->instrs[i]))
                past_latest_writer[space] = b + 1;
        const uint32_t targets[] = {block->next, block->taken};
        for (size_t i = 0; i < WM_ARRAY_LEN(targets); i++)
            for (uint32_t space = 0; targets[i] <= b && space < WM_PTX_SPACE_COUNT; space++)
                loops[targets[i]] |= IS_LOOP | (uint32_t)(past_latest_writer[space] > targets[i])
                                                   << space;
    }
}

static uint64_t manner_of(const wm_ptx_instr *instr)
{
    uint64_t manner = 0;
    for (uint32_t i = 0; i < instr->modifier_count; i++) {
        const char *modifier = instr->modifiers[i];
        if (!wm_ptx_tells_size(instr, modifier) && strcmp(modifier, "weak") != 0)
            manner = wm_ptx_memo_text(manner, modifier);
    }
    return manner;
}

static bool is_local_variable(const wm_ptx_body *body, uint32_t index)
{
    return index != WM_NONE && body->variables.items[index].declared.space == WM_PTX_LOCAL;
}

/* For an instruction that is not a plain access. */
static bool exposes_locals(const wm_ptx_instr *instr)
{
    return instr->spaces[0] == WM_PTX_LOCAL && !(instr->flags & WM_PTX_FREE);
}

static bool add_access(walk *w, const wm_ptx_instr *instr)
{
    wm_ptx_numbering *n = &w->numbering;
    const wm_ptx_space space = instr->spaces[0];
    const wm_ptx_sum address = wm_ptx_number_address(n, wm_ptx_access_address(instr));
    const wm_ptx_term *term = &n->terms.items[address.term];
    w->found->indexes_locals |=
        (space == WM_PTX_LOCAL) != is_local_variable(n->body, term->variable);
    const wm_ptx_access access = {.instr = instr,
                                  .block = n->block,
                                  .address = {address.term, address.offset - term->origin},
                                  .manner = manner_of(instr),
                                  .contents = wm_ptx_has(instr, "nc") ? 0 : w->contents[space],
                                  .run = w->runs[space]};
    return WM_PUSH(w->found->list, access);
}

static bool visit(walk *w, const wm_ptx_instr *instr)
{
    const uint32_t written = wm_ptx_spaces_written(instr);
    const bool is_plain = wm_ptx_is_plain_access(instr);
    const bool is_dead_load = instr->has_result && instr->flags & WM_PTX_FREE;
    uint32_t ended = is_dead_load ? written : written | wm_ptx_spaces_read(instr);
    if (ended && wm_ptx_is_guarded(instr))
        ended = WM_PTX_ALL_SPACES; /* it gets a block of its own */
    else if (is_plain && !instr->has_result)
        ended &= ~(1U << instr->spaces[0]);
    count_up(w->contents, written);
    count_up(w->runs, ended);
    if (!is_plain)
        w->found->indexes_locals |= exposes_locals(instr);
    else if (instr->spaces[0] != WM_PTX_PARAM && !add_access(w, instr))
        return false;
    wm_ptx_number_results(&w->numbering, instr);
    return true;
}

/* A wide access vouches for its base throughout its block and the blocks that this dominates. */
static void find_alignments(walk *w, size_t first)
{
    const wm_ptx_numbering *n = &w->numbering;
    for (size_t i = first; i < w->found->list.count; i++) {
        const wm_ptx_access *access = &w->found->list.items[i];
        wm_ptx_term *term = &n->terms.items[access->address.term];
        const uint32_t bytes = wm_ptx_element_bytes(access->instr) * access->instr->vector;
        const uint32_t zeros = wm_lowest_bit(bytes);
        if (!wm_ptx_dominates(n->tree, term->proof_block, n->block))
            term->proved_zeros = 0;
        if (zeros > term->proved_zeros && access->address.offset % bytes == 0 &&
            !wm_ptx_is_guarded(access->instr)) {
            term->proved_zeros = (uint8_t)zeros;
            term->proof_block = n->block;
        }
    }
    for (size_t i = first; i < w->found->list.count; i++) {
        wm_ptx_access *access = &w->found->list.items[i];
        const wm_ptx_term *term = &n->terms.items[access->address.term];
        access->alignment = 1U << WM_MAX(term->zeros, term->proved_zeros);
    }
}

static bool walk_blocks(walk *w, const uint32_t *loops)
{
    wm_ptx_numbering *n = &w->numbering;
    for (n->block = 0; n->block < n->body->blocks.count; n->block++) {
        const wm_ptx_block *block = &n->body->blocks.items[n->block];
        const size_t first = w->found->list.count;
        if (loops[n->block])
            n->latest_loop = n->block;
        count_up(w->contents, loops[n->block]);
        count_up(w->runs, WM_PTX_ALL_SPACES);
        for (uint32_t i = 0; i < block->count; i++)
            if (!visit(w, &block->instrs[i]))
                return false;
        find_alignments(w, first);
    }
    return true;
}

bool wm_ptx_find_accesses(const wm_ptx_body *body, wm_ptx_accesses *accesses)
{
    *accesses = (wm_ptx_accesses){.tree = calloc(body->blocks.count + 1, sizeof *accesses->tree)};
    uint32_t *by_block = calloc(body->blocks.count + 1, sizeof *by_block);
    walk w = {.found = accesses, .numbering = {.body = body, .tree = accesses->tree}};
    bool ok = accesses->tree && by_block && wm_ptx_numbering_start(&w.numbering);
    if (ok) {
        number_subtrees(body, accesses->tree, by_block);
        find_loop_writes(body, by_block);
        ok = walk_blocks(&w, by_block);
    }
    free(by_block);
    return wm_ptx_numbering_free(&w.numbering) && ok;
}

void wm_ptx_accesses_free(wm_ptx_accesses *accesses)
{
    free(accesses->list.items);
    free(accesses->tree);
}
