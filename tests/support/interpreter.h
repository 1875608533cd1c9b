/* Runs a program one warp and one lane at a time: what the executor has to agree with, and what its
 * speed is measured against. It knows values, requests, the block's barrier, jumps, and contents
 * that are only read. */
#ifndef WM_TESTS_INTERPRETER_H
#define WM_TESTS_INTERPRETER_H

#include "gen/ir/program.h"
#include "traces/walk.h"

/* Visits the requests and barriers, without runs. It computes the `needed` instructions, or all if
 * that is NULL. Returns how many of the GPU's warp instructions it ran. */
uint64_t interpret(const wm_program *program, const bool *needed, wm_visit_fn *visit,
                   void *context);

#endif
