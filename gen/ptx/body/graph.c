#include "gen/ptx/body/graph.h"

uint32_t wm_ptx_set_root(uint32_t *parents, uint32_t number)
{
    uint32_t root = number;
    while (parents[root] != WM_NONE)
        root = parents[root];
    while (number != root) {
        const uint32_t parent = parents[number];
        parents[number] = root;
        number = parent;
    }
    return root;
}

wm_ptx_lists wm_ptx_incoming_edges(wm_ptx_draft *draft)
{
    const size_t count = draft->body->blocks.count;
    const wm_ptx_lists incoming = wm_ptx_lists_make(draft, count, 2 * count);
    for (uint32_t edge = 0; edge < 2 * count && draft->status == WM_OK; edge++) {
        const uint32_t target = *wm_ptx_edge_target(draft->body, edge);
        if (target != WM_PTX_END)
            wm_ptx_lists_add(&incoming, target, edge);
    }
    return incoming;
}

static void visit(wm_ptx_walk *walk, uint32_t block, uint32_t parent)
{
    walk->rank[block] = walk->count;
    walk->visited[walk->count++] = block;
    walk->parent[block] = parent;
}

bool wm_ptx_walk_blocks(wm_ptx_draft *draft, wm_ptx_walk *walk)
{
    const size_t count = draft->body->blocks.count;
    *walk = (wm_ptx_walk){.visited = wm_ptx_draft_table(draft, count),
                          .rank = wm_ptx_draft_table(draft, count),
                          .parent = wm_ptx_draft_table(draft, count),
                          .fork = wm_ptx_draft_table(draft, 2 * count)};
    /* A finished block joins its parent's set, whose root is thus its nearest unfinished ancestor.
     */
    uint32_t *finished = wm_ptx_draft_table(draft, count);
    uint8_t *edges_done = wm_arena_alloc(&draft->scratch, count, sizeof *edges_done);
    if (!wm_ptx_draft_check(draft, edges_done))
        return false;
    visit(walk, 0, WM_NONE);
    for (uint32_t block = 0; block != WM_NONE;) {
        if (edges_done[block] == 2) {
            finished[block] = walk->parent[block];
            block = walk->parent[block];
            continue;
        }
        const uint32_t edge = 2 * block + edges_done[block]++;
        const uint32_t target = *wm_ptx_edge_target(draft->body, edge);
        if (target == WM_PTX_END)
            continue;
        if (walk->rank[target] != WM_NONE) {
            walk->fork[edge] = wm_ptx_set_root(finished, target);
            continue;
        }
        walk->fork[edge] = block;
        visit(walk, target, block);
        block = target;
    }
    return true;
}
