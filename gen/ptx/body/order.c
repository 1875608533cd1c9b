/* Puts the blocks in an order in which lanes that part meet again as soon as their paths do. A
 * block is ready once all that lead forward to it are placed; a loop, once all that lead into it
 * are. The innermost loop is finished first, and the source decides among the rest. */
#include "gen/ptx/body/graph.h"

typedef struct {
    wm_ptx_draft *draft;
    wm_ptx_loops loops;
    uint32_t
        *waiting;    /* by block: edges to it, or into its loop, from blocks that are not placed */
    uint64_t *ready; /* a heap with the least on top */
    uint32_t ready_count;
    uint32_t *order;
    uint32_t placed;
    uint32_t open; /* the innermost loop that is not finished */
} ordering;

static void push_ready(ordering *o, uint32_t block)
{
    const uint64_t key = (uint64_t)~o->loops.blocks[block].depth << 32 | block;
    uint32_t at = o->ready_count++;
    for (; at > 0 && o->ready[(at - 1) / 2] > key; at = (at - 1) / 2)
        o->ready[at] = o->ready[(at - 1) / 2];
    o->ready[at] = key;
}

static uint32_t pop_ready(ordering *o)
{
    const uint64_t top = o->ready[0], moved = o->ready[--o->ready_count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < o->ready_count; at = child, child = 2 * at + 1) {
        child += child + 1 < o->ready_count && o->ready[child + 1] < o->ready[child];
        if (moved < o->ready[child])
            break;
        o->ready[at] = o->ready[child];
    }
    o->ready[at] = moved;
    return (uint32_t)top;
}

/* Gives a loop an empty last block if it needs one, so that lanes which `continue` wait there for
 * the rest of their lap. */
static void add_latches(ordering *o, const wm_ptx_walk *walk)
{
    wm_ptx_body *body = o->draft->body;
    const size_t count = body->blocks.count;
    for (uint32_t header = 0; header < count; header++) {
        wm_ptx_nesting *loop = &o->loops.blocks[header];
        if (!loop->is_header || loop->latch != WM_NONE)
            continue;
        const wm_ptx_block latch = {.taken = WM_PTX_END,
                                    .next = header,
                                    .end_location = body->blocks.items[header].end_location,
                                    .loop = header};
        loop->latch = (uint32_t)body->blocks.count;
        if (!wm_ptx_draft_check(o->draft, WM_PUSH(body->blocks, latch)))
            return;
    }
    for (uint32_t edge = 0; edge < 2 * count; edge++) {
        uint32_t *target = wm_ptx_edge_target(body, edge);
        const bool goes_back = *target != WM_PTX_END && walk->fork[edge] == *target;
        if (goes_back && o->loops.blocks[*target].latch >= count)
            *target = o->loops.blocks[*target].latch;
    }
}

static void finish_loops_within(ordering *o, uint32_t outer)
{
    for (; o->open != outer; o->open = o->loops.blocks[o->open].outer) {
        const uint32_t latch = o->loops.blocks[o->open].latch;
        if (o->order[o->placed - 1] != latch)
            o->order[o->placed++] = latch;
    }
}

static void place(ordering *o, uint32_t number)
{
    const wm_ptx_nesting *nesting = &o->loops.blocks[number];
    wm_ptx_block *block = &o->draft->body->blocks.items[number];
    finish_loops_within(o, nesting->outer);
    if (nesting->is_header)
        o->open = number;
    block->loop = o->open;
    block->is_entered_backward = nesting->has_side_entry;
    o->order[o->placed++] = number;
    for (uint32_t edge = 2 * number; edge < 2 * number + 2; edge++) {
        const uint32_t entered = o->loops.enters[edge];
        if (entered != WM_NONE && --o->waiting[entered] == 0)
            push_ready(o, entered);
    }
}

void wm_ptx_order_blocks(wm_ptx_draft *draft)
{
    const size_t count = draft->body->blocks.count;
    wm_ptx_walk walk;
    ordering o = {.draft = draft,
                  .waiting = wm_arena_alloc(&draft->scratch, count, sizeof *o.waiting),
                  .ready = wm_arena_alloc(&draft->scratch, count, sizeof *o.ready),
                  .order = wm_ptx_draft_table(draft, 2 * count),
                  .open = WM_NONE};
    if (!wm_ptx_draft_check(draft, o.waiting && o.ready) || !wm_ptx_walk_blocks(draft, &walk) ||
        !wm_ptx_find_loops(draft, &walk, &o.loops))
        return;
    add_latches(&o, &walk);
    if (draft->status != WM_OK)
        return;
    for (uint32_t edge = 0; edge < 2 * count; edge++)
        if (o.loops.enters[edge] != WM_NONE)
            o.waiting[o.loops.enters[edge]]++;
    push_ready(&o, 0);
    while (o.ready_count > 0)
        place(&o, pop_ready(&o));
    finish_loops_within(&o, WM_NONE);
    wm_ptx_draft_reorder(draft, o.order, o.placed);
}
