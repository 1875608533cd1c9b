#include "gen/ir/program.h"

#include <stdlib.h>

uint64_t wm_read_zeros(const void *context, uint64_t offset, uint32_t bytes)
{
    (void)context, (void)offset, (void)bytes;
    return 0;
}

uint64_t wm_read_span(const void *context, uint64_t offset, uint32_t bytes)
{
    const wm_span *data = context;
    uint64_t value = 0;
    for (uint32_t i = 0; i < bytes && offset + i < data->length; i++)
        value |= (uint64_t)(uint8_t)data->start[offset + i] << 8 * i;
    return value;
}

void wm_program_free(wm_program *program)
{
    wm_launch_free(&program->launch);
    free(program->instrs.items);
    free(program->registers.items);
    free(program->memories.items);
    free(program->checks.items);
    free(program->refusals.items);
    free(program->causes.items);
    *program = (wm_program){0};
}
