/* The edges between a draft's blocks, and a depth-first walk over them. */
#ifndef WM_GEN_PTX_BODY_GRAPH_H
#define WM_GEN_PTX_BODY_GRAPH_H

#include "gen/ptx/body/draft.h"

/* Edge 2b leaves block b for `next`, and edge 2b + 1 for `taken`. */
static inline uint32_t *wm_ptx_edge_target(const wm_ptx_body *body, uint32_t edge)
{
    wm_ptx_block *block = &body->blocks.items[edge / 2];
    return edge % 2 ? &block->taken : &block->next;
}

/* Lists of numbers, each of which is in one list at a time. WM_NONE ends a list. */
typedef struct {
    uint32_t *first, *next;
} wm_ptx_lists;

static inline wm_ptx_lists wm_ptx_lists_make(wm_ptx_draft *draft, size_t lists, size_t numbers)
{
    return (wm_ptx_lists){wm_ptx_draft_table(draft, lists), wm_ptx_draft_table(draft, numbers)};
}

static inline void wm_ptx_lists_add(const wm_ptx_lists *lists, uint32_t list, uint32_t number)
{
    lists->next[number] = lists->first[list];
    lists->first[list] = number;
}

/* Disjoint sets in a table that starts as WM_NONE: the root of a number's set. */
uint32_t wm_ptx_set_root(uint32_t *parents, uint32_t number);

/* By block, the edges that lead to it. */
wm_ptx_lists wm_ptx_incoming_edges(wm_ptx_draft *draft);

typedef struct {
    uint32_t count;    /* of the blocks that it reaches */
    uint32_t *visited; /* those, in the order of their first visits */
    uint32_t *rank;    /* by block: its place in that order */
    uint32_t *parent;  /* by block */
    /* By edge: the nearest ancestor that its ends share. That is its target if it goes back. */
    uint32_t *fork;
} wm_ptx_walk;

bool wm_ptx_walk_blocks(wm_ptx_draft *draft, wm_ptx_walk *walk);

/* A loop is named by its header, the first of its blocks that the walk visits. */
typedef struct {
    bool is_header;
    bool has_side_entry;
    uint32_t outer; /* the innermost loop around the block, or around the loop that it heads */
    uint32_t depth; /* of `outer` */
    /* A header's: the one block that jumps back, unless there are more or it is in an inner loop.
     */
    uint32_t latch;
} wm_ptx_nesting;

typedef struct {
    wm_ptx_nesting *blocks;
    /* By edge: the outermost loop that it enters, or else its target. WM_NONE if it goes back. */
    uint32_t *enters;
} wm_ptx_loops;

bool wm_ptx_find_loops(wm_ptx_draft *draft, const wm_ptx_walk *walk, wm_ptx_loops *loops);

#endif
