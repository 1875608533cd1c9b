/* Havlak's loop nesting forest: each loop, innermost first, is gathered backwards from its back
 * edges and collapsed into its header. As Ramalingam showed, that stays near linear for loops with
 * several ways in if an edge is left out until the search has come up to where its ends fork. */
#include "gen/ptx/body/graph.h"

typedef struct {
    const wm_ptx_body *body;
    const wm_ptx_walk *walk;
    wm_ptx_loops *loops;
    wm_ptx_lists forking;  /* by block: the edges that fork there */
    wm_ptx_lists incoming; /* by collapsed loop or block: the edges so far that enter it */
    uint32_t *collapsed;   /* sets whose roots are the outermost loops so far */
    uint32_t *highest;     /* by root: the least rank of a fork with an edge into its set */
    uint32_t *stack;
    uint32_t stacked;
} loop_search;

static bool goes_back(const loop_search *search, uint32_t edge)
{
    return search->walk->fork[edge] == *wm_ptx_edge_target(search->body, edge);
}

static void add_member(loop_search *search, uint32_t header, uint32_t block)
{
    const uint32_t member = wm_ptx_set_root(search->collapsed, block);
    if (member == header)
        return;
    search->collapsed[member] = header;
    search->loops->blocks[member].outer = header;
    if (search->highest[member] < search->walk->rank[header])
        search->loops->blocks[header].has_side_entry = true;
    search->highest[header] = WM_MIN(search->highest[header], search->highest[member]);
    search->stack[search->stacked++] = member;
}

static void add_back_edge(loop_search *search, uint32_t header, uint32_t source)
{
    wm_ptx_nesting *loop = &search->loops->blocks[header];
    const wm_ptx_nesting *from = &search->loops->blocks[source];
    const bool is_in_inner = source != header && (from->is_header || from->outer != WM_NONE);
    loop->latch = loop->is_header || is_in_inner ? WM_NONE : source;
    loop->is_header = true;
    add_member(search, header, source);
}

static void gather_loop(loop_search *search, uint32_t header)
{
    const wm_ptx_lists *forking = &search->forking, *incoming = &search->incoming;
    for (uint32_t edge = forking->first[header]; edge != WM_NONE; edge = forking->next[edge]) {
        if (goes_back(search, edge))
            continue;
        const uint32_t target = *wm_ptx_edge_target(search->body, edge);
        search->loops->enters[edge] = wm_ptx_set_root(search->collapsed, target);
        wm_ptx_lists_add(incoming, search->loops->enters[edge], edge);
    }
    for (uint32_t edge = forking->first[header]; edge != WM_NONE; edge = forking->next[edge])
        if (goes_back(search, edge))
            add_back_edge(search, header, edge / 2);
    while (search->stacked > 0) {
        const uint32_t member = search->stack[--search->stacked];
        for (uint32_t edge = incoming->first[member]; edge != WM_NONE; edge = incoming->next[edge])
            add_member(search, header, edge / 2);
    }
}

bool wm_ptx_find_loops(wm_ptx_draft *draft, const wm_ptx_walk *walk, wm_ptx_loops *loops)
{
    const size_t count = draft->body->blocks.count;
    *loops = (wm_ptx_loops){.blocks = wm_arena_alloc(&draft->scratch, count, sizeof *loops->blocks),
                            .enters = wm_ptx_draft_table(draft, 2 * count)};
    loop_search search = {.body = draft->body,
                          .walk = walk,
                          .loops = loops,
                          .forking = wm_ptx_lists_make(draft, count, 2 * count),
                          .incoming = wm_ptx_lists_make(draft, count, 2 * count),
                          .collapsed = wm_ptx_draft_table(draft, count),
                          .highest = wm_ptx_draft_table(draft, count),
                          .stack = wm_ptx_draft_table(draft, count)};
    if (!wm_ptx_draft_check(draft, loops->blocks))
        return false;
    for (uint32_t edge = 0; edge < 2 * count; edge++) {
        loops->blocks[edge / 2].outer = WM_NONE;
        if (walk->fork[edge] == WM_NONE)
            continue;
        uint32_t *highest = &search.highest[*wm_ptx_edge_target(draft->body, edge)];
        *highest = WM_MIN(*highest, walk->rank[walk->fork[edge]]);
        wm_ptx_lists_add(&search.forking, walk->fork[edge], edge);
    }
    for (uint32_t rank = walk->count; rank-- > 0;)
        gather_loop(&search, walk->visited[rank]);
    for (uint32_t rank = 0; rank < walk->count; rank++) {
        wm_ptx_nesting *block = &loops->blocks[walk->visited[rank]];
        block->depth = block->outer == WM_NONE ? 0 : loops->blocks[block->outer].depth + 1;
    }
    return true;
}
