/* A program's basic blocks. */
#ifndef WM_GEN_IR_FLOW_H
#define WM_GEN_IR_FLOW_H

#include "gen/ir/program.h"

typedef struct {
    uint32_t first, end; /* its instructions */
    uint32_t next[2];    /* the blocks that can follow, or WM_NONE */
    bool reachable;
} wm_basic_block;

typedef struct {
    wm_basic_block *blocks; /* in program order */
    uint32_t count;
    uint32_t *block_of; /* by instruction */
} wm_flow;

/* Like every analysis here, it keeps its result in `arena` and returns false if memory runs out. */
bool wm_flow_find(const wm_program *program, wm_arena *arena, wm_flow *flow);

#endif
