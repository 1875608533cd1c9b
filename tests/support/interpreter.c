#include "tests/support/interpreter.h"

#include <stdlib.h>

#include "tests/support/harness.h"

enum { EXITED = INT32_MAX };

typedef struct {
    uint64_t *registers;
    uint32_t at;
    bool waiting;
} thread;

static void start(const wm_program *program, uint64_t block, uint32_t number, thread *t)
{
    const wm_dim3 in_block = wm_dim3_position(program->launch.block, number);
    const wm_dim3 in_grid = wm_dim3_position(program->launch.grid, block);
    const uint32_t indices[] = {in_block.x, in_block.y, in_block.z,
                                in_grid.x,  in_grid.y,  in_grid.z};
    for (size_t reg = 0; reg < program->registers.count; reg++)
        t->registers[reg] = program->registers.items[reg].value;
    for (size_t i = 0; i < WM_ARRAY_LEN(indices); i++)
        t->registers[WM_REG_THREAD_X + i] = indices[i];
    t->at = number < wm_dim3_volume(program->launch.block) ? 0 : EXITED;
    t->waiting = false;
}

static void step(const wm_instr *instr, thread *t)
{
    uint64_t *r = t->registers;
    const bool holds = (uint32_t)r[instr->in[0]] != 0;
    t->at++;
    if (wm_opcode_makes_value(instr->op))
        r[instr->to] = wm_evaluate(instr->op, instr->type, instr->from, r[instr->in[0]],
                                   r[instr->in[1]], r[instr->in[2]]);
    else if (instr->op == WM_IR_JUMP || instr->op == (holds ? WM_IR_JUMP_IF : WM_IR_JUMP_UNLESS))
        t->at = instr->detail;
    else if (instr->op == WM_IR_EXIT)
        t->at = EXITED;
    t->waiting = instr->op == WM_IR_BARRIER;
}

static uint32_t lowest_runnable(const thread *lanes)
{
    uint32_t lowest = EXITED;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        if (!lanes[lane].waiting)
            lowest = WM_MIN(lowest, lanes[lane].at);
    return lowest;
}

/* Runs until every lane waits or has exited. Returns the last barrier's site, or WM_NONE. */
static uint32_t run_to_barrier(const wm_program *program, thread *lanes, uint64_t block,
                               uint32_t warp, recording *events)
{
    uint32_t barrier = WM_NONE;
    for (uint32_t at = lowest_runnable(lanes); at != EXITED; at = lowest_runnable(lanes)) {
        const wm_instr *instr = &program->instrs.items[at];
        uint64_t addresses[WM_WARP_LANES] = {0};
        uint32_t mask = 0;
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            if (lanes[lane].at == at && !lanes[lane].waiting) {
                mask |= 1U << lane;
                addresses[lane] = lanes[lane].registers[instr->in[0]] + instr->offset;
                step(instr, &lanes[lane]);
            }
        if (instr->op == WM_IR_BARRIER)
            barrier = instr->detail;
        if (instr->op == WM_IR_ACCESS) {
            wm_shape shape;
            const uint64_t base = wm_shape_from_addresses(&shape, mask, addresses);
            recording_add(events, block, warp,
                          (wm_event){base, &shape, instr->detail, WM_NO_RUN, 0});
        }
    }
    return barrier;
}

void interpret(const wm_program *program, recording *events)
{
    const size_t registers = program->registers.count;
    uint64_t *memory = calloc(registers * WM_WARP_LANES, sizeof *memory);
    REQUIRE(memory, NULL);
    thread lanes[WM_WARP_LANES];
    for (uint64_t block = 0; block < wm_dim3_volume(program->launch.grid); block++)
        for (uint32_t warp = 0; warp < wm_launch_warps_per_block(&program->launch); warp++) {
            for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
                lanes[lane].registers = memory + lane * registers;
                start(program, block, warp * WM_WARP_LANES + lane, &lanes[lane]);
            }
            for (uint32_t site = 0;
                 (site = run_to_barrier(program, lanes, block, warp, events)) != WM_NONE;) {
                recording_add(events, block, warp, (wm_event){.site = site, .run = WM_NO_RUN});
                for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
                    lanes[lane].waiting = false;
            }
        }
    free(memory);
}
