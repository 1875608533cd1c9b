/* Lengauer and Tarjan's algorithm, with path compression alone. */
#include "gen/ptx/body/graph.h"

typedef struct {
    wm_ptx_walk walk;
    uint32_t *semi;     /* by block: the rank of its semidominator */
    uint32_t *ancestor; /* in the forest of the blocks that are done */
    uint32_t *best;     /* the block with the least `semi` on the way to that ancestor */
    uint32_t *path;
} dominator_search;

static uint32_t best_above(const dominator_search *search, uint32_t block)
{
    uint32_t *ancestor = search->ancestor, *best = search->best;
    if (ancestor[block] == WM_NONE)
        return block;
    uint32_t length = 0;
    for (uint32_t at = block; ancestor[ancestor[at]] != WM_NONE; at = ancestor[at])
        search->path[length++] = at;
    while (length > 0) {
        const uint32_t at = search->path[--length], above = ancestor[at];
        if (search->semi[best[above]] < search->semi[best[at]])
            best[at] = best[above];
        ancestor[at] = ancestor[above];
    }
    return best[block];
}

void wm_ptx_find_dominators(wm_ptx_draft *draft)
{
    const size_t count = draft->body->blocks.count;
    wm_ptx_block *blocks = draft->body->blocks.items;
    const wm_ptx_lists incoming = wm_ptx_incoming_edges(draft);
    const wm_ptx_lists semidominated = wm_ptx_lists_make(draft, count, count);
    dominator_search search = {.semi = wm_ptx_draft_table(draft, count),
                               .ancestor = wm_ptx_draft_table(draft, count),
                               .best = wm_ptx_draft_table(draft, count),
                               .path = wm_ptx_draft_table(draft, count)};
    if (!wm_ptx_walk_blocks(draft, &search.walk))
        return;
    const uint32_t *visited = search.walk.visited;
    uint32_t *semi = memcpy(search.semi, search.walk.rank, count * sizeof *semi);
    for (size_t rank = count; rank-- > 1;) {
        const uint32_t block = visited[rank], parent = search.walk.parent[block];
        for (uint32_t edge = incoming.first[block]; edge != WM_NONE; edge = incoming.next[edge]) {
            const uint32_t best = best_above(&search, edge / 2);
            semi[block] = WM_MIN(semi[block], semi[best]);
        }
        wm_ptx_lists_add(&semidominated, visited[semi[block]], block);
        search.ancestor[block] = parent;
        search.best[block] = block;
        for (uint32_t at = semidominated.first[parent]; at != WM_NONE;
             at = semidominated.next[at]) {
            const uint32_t best = best_above(&search, at);
            blocks[at].dominator = semi[best] < semi[at] ? best : parent;
        }
        semidominated.first[parent] = WM_NONE;
    }
    blocks[0].dominator = WM_NONE;
    for (size_t rank = 1; rank < count; rank++) {
        wm_ptx_block *block = &blocks[visited[rank]];
        if (block->dominator != visited[semi[visited[rank]]])
            block->dominator = blocks[block->dominator].dominator;
    }
}
