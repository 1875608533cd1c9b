#include "gen/ir/program.h"

#include <stdlib.h>

void wm_program_free(wm_program *program)
{
    wm_launch_free(&program->launch);
    free(program->instrs.items);
    free(program->registers.items);
    free(program->contents.items);
    free(program->checks.items);
    free(program->refusals.items);
    *program = (wm_program){0};
}
