#include "tests/support/interpreter.h"

#include <stdlib.h>

#include "tests/support/harness.h"

enum { EXITED = INT32_MAX };

typedef struct {
    uint64_t *registers;
    uint32_t at;
    bool waiting;
} thread;

typedef struct {
    const wm_program *program;
    const bool *needed;
    wm_visit_fn *visit;
    void *context;
    uint64_t block;
    uint32_t warp;
    thread lanes[WM_WARP_LANES];
    WM_VECTOR(wm_reg) fresh; /* the variables, which each thread has to find zero */
    uint64_t instructions;
} interpreter;

static void start(const interpreter *in, uint32_t number, thread *t)
{
    const wm_program *program = in->program;
    const wm_dim3 in_block = wm_dim3_position(program->launch.block, number);
    const wm_dim3 in_grid = wm_dim3_position(program->launch.grid, in->block);
    const uint32_t indices[] = {in_block.x, in_block.y, in_block.z,
                                in_grid.x,  in_grid.y,  in_grid.z};
    for (size_t i = 0; i < in->fresh.count; i++)
        t->registers[in->fresh.items[i]] = 0;
    for (size_t i = 0; i < WM_ARRAY_LEN(indices); i++)
        t->registers[WM_REG_THREAD_X + i] = indices[i];
    t->at = number < wm_dim3_volume(program->launch.block) ? 0 : EXITED;
    t->waiting = false;
}

static void compute(const wm_program *program, const wm_instr *instr, uint64_t *r)
{
    if (wm_opcode_makes_value(instr->op)) {
        r[instr->to] = wm_evaluate(instr->op, instr->type, instr->from, r[instr->in[0]],
                                   r[instr->in[1]], r[instr->in[2]]);
    } else if (instr->op == WM_IR_CHECK) {
        REQUIRE(wm_extend(instr->type, r[instr->in[0]]) < instr->offset, NULL);
    } else {
        REQUIRE(instr->op == WM_IR_READ, NULL);
        const wm_contents *contents = &program->memories.items[instr->detail].contents;
        r[instr->to] = contents->read(contents->context, r[instr->in[0]] + instr->offset,
                                      wm_type_bits(instr->type) / 8);
    }
}

static void emit(const interpreter *in, wm_event event)
{
    wm_error err;
    REQUIRE(in->visit(in->context, in->block, in->warp, &event, 1, &err) == WM_OK, &err);
}

static void request(const interpreter *in, const wm_instr *instr, uint32_t mask)
{
    const wm_launch *launch = &in->program->launch;
    const uint32_t array = launch->sites.items[instr->detail].array;
    const uint64_t start = array == WM_NONE ? 0 : launch->arrays.items[array].address;
    uint64_t addresses[WM_WARP_LANES] = {0};
    WM_FOR_EACH_BIT (lane, mask)
        addresses[lane] = start + in->lanes[lane].registers[instr->in[0]] + instr->offset;
    wm_shape shape;
    const uint64_t base = wm_shape_from_addresses(&shape, mask, addresses);
    emit(in, (wm_event){base, &shape, instr->detail, WM_NO_RUN, 0});
}

static void move_on(const wm_instr *instr, uint32_t next, thread *t)
{
    const bool holds = (uint32_t)t->registers[instr->in[0]] != 0;
    const bool jumps =
        instr->op == WM_IR_JUMP || instr->op == (holds ? WM_IR_JUMP_IF : WM_IR_JUMP_UNLESS);
    t->at = instr->op == WM_IR_EXIT ? EXITED : jumps ? instr->detail : next;
    t->waiting = instr->op == WM_IR_BARRIER;
}

/* The lowest instruction that a lane can run, but for those in `except`. */
static uint32_t lowest_runnable(const thread *lanes, uint32_t except)
{
    uint32_t lowest = EXITED;
    WM_FOR_EACH_BIT (lane, ~except)
        if (!lanes[lane].waiting)
            lowest = WM_MIN(lowest, lanes[lane].at);
    return lowest;
}

/* Runs the lanes at `at` until they branch or meet others. Returns the last instruction. */
static const wm_instr *run_together(interpreter *in, uint32_t at)
{
    uint32_t mask = 0;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        mask |= (uint32_t)(in->lanes[lane].at == at && !in->lanes[lane].waiting) << lane;
    const uint32_t meeting = lowest_runnable(in->lanes, mask);
    const wm_instr *instr = NULL;
    do {
        instr = &in->program->instrs.items[at];
        in->instructions += instr->cost;
        if (instr->op == WM_IR_ACCESS)
            request(in, instr, mask);
        else if (!wm_opcode_ends_block(instr->op) && (!in->needed || in->needed[at]))
            WM_FOR_EACH_BIT (lane, mask)
                compute(in->program, instr, in->lanes[lane].registers);
    } while (++at != meeting && !wm_opcode_ends_block(instr->op));
    WM_FOR_EACH_BIT (lane, mask)
        move_on(instr, at, &in->lanes[lane]);
    return instr;
}

/* Runs until every lane waits or has exited. Returns the last barrier's site, or WM_NONE. */
static uint32_t run_to_barrier(interpreter *in)
{
    uint32_t barrier = WM_NONE;
    for (uint32_t at = 0; (at = lowest_runnable(in->lanes, 0)) != EXITED;) {
        const wm_instr *last = run_together(in, at);
        if (last->op == WM_IR_BARRIER)
            barrier = last->detail;
    }
    return barrier;
}

static void set_up(interpreter *in, uint64_t *memory)
{
    const wm_program *program = in->program;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        in->lanes[lane].registers = memory + lane * program->registers.count;
        for (size_t reg = 0; reg < program->registers.count; reg++)
            in->lanes[lane].registers[reg] = program->registers.items[reg].value;
    }
    for (size_t at = 0; at < program->instrs.count; at++)
        if (program->instrs.items[at].op == WM_IR_MOV && (!in->needed || in->needed[at]))
            REQUIRE(WM_PUSH(in->fresh, program->instrs.items[at].to), NULL);
}

static void run_warp(interpreter *in)
{
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        start(in, in->warp * WM_WARP_LANES + lane, &in->lanes[lane]);
    for (uint32_t site = 0; (site = run_to_barrier(in)) != WM_NONE;) {
        emit(in, (wm_event){.site = site, .run = WM_NO_RUN});
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            in->lanes[lane].waiting = false;
    }
}

uint64_t interpret(const wm_program *program, const bool *needed, wm_visit_fn *visit, void *context)
{
    uint64_t *memory = calloc(program->registers.count * WM_WARP_LANES, sizeof *memory);
    REQUIRE(memory, NULL);
    interpreter in = {.program = program, .needed = needed, .visit = visit, .context = context};
    set_up(&in, memory);
    for (; in.block < wm_dim3_volume(program->launch.grid); in.block++)
        for (in.warp = 0; in.warp < wm_launch_warps_per_block(&program->launch); in.warp++)
            run_warp(&in);
    free(in.fresh.items);
    free(memory);
    return in.instructions;
}
