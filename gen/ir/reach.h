/* Where values flow: the slice's search, run forwards. */
#ifndef WM_GEN_IR_REACH_H
#define WM_GEN_IR_REACH_H

#include "gen/ir/links.h"

typedef struct {
    const wm_program *program;
    wm_links readers;
    bool *reached;   /* by thing */
    uint32_t *order; /* the things that are reached */
    uint32_t count;
} wm_reach;

/* Only the `needed` instructions pass values on. False if memory runs out. */
bool wm_reach_start(wm_reach *reach, const wm_program *program, const bool *needed,
                    wm_arena *arena);
/* Marks the thing, and all that is made from it. */
void wm_reach_add(wm_reach *reach, uint32_t thing);
/* Marks what the instruction writes, and all that is made from that. */
void wm_reach_add_results(wm_reach *reach, const wm_instr *instr);

#endif
