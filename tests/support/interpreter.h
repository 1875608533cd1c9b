/* Runs a program one warp and one lane at a time, computing everything: what the executor has to
 * agree with. It knows values, requests, barriers and jumps, and not arrays' contents. */
#ifndef WM_TESTS_INTERPRETER_H
#define WM_TESTS_INTERPRETER_H

#include "gen/ir/program.h"
#include "tests/support/recording.h"

/* Adds the requests and barriers, without runs. */
void interpret(const wm_program *program, recording *events);

#endif
