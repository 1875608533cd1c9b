/* Adds the instructions that work out doubts, and drops those whose values are never known. */
#include <stdlib.h>

#include "gen/ir/unknowns.h"

#define EVERY_BYTE UINT64_C(0x0101010101010101)
enum { LAST_CAUSE = UINT8_MAX };

typedef struct {
    const wm_unknowns *unknowns;
    wm_program *program;
    uint32_t register_count, memory_count; /* before any were added */
    uint32_t *definitions;                 /* by register: how many */
    const char **cause_of;                 /* by register: why it is never known, or NULL */
    wm_reg *doubt_of;                      /* by register; 0 until it is asked for */
    uint32_t *shadow_of;                   /* by memory: the one with its doubts, or 0 */
    uint32_t *moved_to;                    /* by instruction */
    WM_VECTOR(wm_instr) instrs;
    const wm_instr *original; /* the one at hand */
    bool failed;
} rewriter;

static wm_reg new_register(rewriter *r, wm_register initial)
{
    r->failed |= !WM_PUSH(r->program->registers, initial);
    return r->failed ? WM_REG_ZERO : (wm_reg)r->program->registers.count - 1;
}

static uint64_t number_cause(rewriter *r, const char *cause)
{
    wm_program *program = r->program;
    size_t at = 0;
    while (at < program->causes.count && program->causes.items[at] != cause)
        at++;
    if (at == LAST_CAUSE - 1)
        cause = "an address or a branch depends on an instruction whose values are not computed, "
                "or on contents that were not given";
    if (at == program->causes.count && at < LAST_CAUSE)
        r->failed |= !WM_PUSH(program->causes, cause);
    return WM_MIN(at + 1, LAST_CAUSE) * EVERY_BYTE;
}

static wm_reg doubt_of(rewriter *r, wm_reg reg)
{
    if (r->unknowns->doubtful[reg] && !r->doubt_of[reg]) {
        const char *cause = r->cause_of[reg];
        r->doubt_of[reg] =
            new_register(r, (wm_register){cause != NULL, cause ? number_cause(r, cause) : 0});
    }
    return r->doubt_of[reg];
}

static wm_reg append(rewriter *r, wm_instr instr)
{
    instr.location = r->original->location;
    r->failed |= !WM_PUSH(r->instrs, instr);
    return instr.to;
}

static wm_reg append_with_result(rewriter *r, wm_instr instr)
{
    instr.to = new_register(r, (wm_register){0});
    return append(r, instr);
}

static wm_reg worse(rewriter *r, wm_reg a, wm_reg b)
{
    if (a == WM_REG_ZERO || b == WM_REG_ZERO || a == b)
        return a | b;
    return append_with_result(r, (wm_instr){.op = WM_IR_MAX, .type = WM_U64, .in = {a, b}});
}

static uint64_t read_doubt(const void *doubt, uint64_t offset, uint32_t bytes)
{
    (void)offset;
    return *(const uint64_t *)doubt & wm_low_bits(8 * bytes);
}

static void add_shadows(rewriter *r)
{
    wm_program *program = r->program;
    for (uint32_t i = 0; i < r->memory_count; i++) {
        wm_memory *memory = &program->memories.items[i];
        const bool is_missing = !memory->contents.read;
        if (!r->unknowns->doubtful[r->register_count + i] || !r->unknowns->slice.memory_written[i])
            continue;
        wm_memory shadow = *memory;
        const uint64_t doubt = is_missing ? number_cause(r, memory->contents.missing) : 0;
        shadow.contents = (wm_contents){
            .read = read_doubt,
            .context = wm_arena_copy(&program->launch.arena, &doubt, 1, sizeof doubt)};
        if (is_missing)
            memory->contents.read = wm_read_zeros;
        r->shadow_of[i] = (uint32_t)program->memories.count;
        r->failed |= !shadow.contents.context || !WM_PUSH(program->memories, shadow);
    }
}

/* The instruction at hand, but on the doubts of its memory. */
static wm_instr on_shadow(const rewriter *r, wm_opcode op, wm_reg doubt)
{
    const wm_instr *instr = r->original;
    const uint32_t bytes = wm_type_bits(instr->type) / 8;
    return (wm_instr){.op = (uint8_t)op,
                      .type = (uint8_t)wm_word_type(bytes),
                      .from = WM_ATOMIC_MAX,
                      .in = {instr->in[0], doubt},
                      .detail = r->shadow_of[instr->detail],
                      .offset = instr->offset};
}

static wm_reg doubt_through_memory(rewriter *r, const wm_instr *instr)
{
    if (!r->shadow_of[instr->detail])
        return WM_REG_ZERO;
    if (wm_opcode_writes_memory(instr->op))
        append(r, on_shadow(r, instr->op,
                            worse(r, doubt_of(r, instr->in[1]), doubt_of(r, instr->in[2]))));
    return instr->op == WM_IR_WRITE
               ? WM_REG_ZERO
               : append_with_result(r, on_shadow(r, WM_IR_READ_DOUBT, WM_REG_ZERO));
}

static wm_reg doubt_of_result(rewriter *r, const wm_instr *instr)
{
    if (wm_opcode_touches_memory(instr->op))
        return doubt_through_memory(r, instr);
    wm_reg in[3] = {0};
    for (uint32_t i = 0; i < wm_opcode_operands(instr->op); i++)
        in[i] = doubt_of(r, instr->in[i]);
    wm_instr same = {.op = instr->op, .type = WM_U64, .in = {in[0], in[1], instr->in[2]}};
    if (instr->op == WM_IR_SELECT)
        return worse(r, append_with_result(r, same), in[2]);
    if (instr->op == WM_IR_SHUFFLE) {
        same.in[1] = instr->in[1];
        return worse(r, append_with_result(r, same), in[1]);
    }
    if (wm_opcode_crosses_lanes(instr->op))
        return append_with_result(r, (wm_instr){.op = WM_IR_REDUCE,
                                                .type = WM_U64,
                                                .from = WM_IR_MAX,
                                                .in = {worse(r, in[0], in[1])}});
    return worse(r, worse(r, in[0], in[1]), in[2]);
}

/* Why the instruction's result can never be known, or NULL if it can. */
static const char *lasting_cause(const rewriter *r, const wm_instr *instr)
{
    if (instr->op == WM_IR_OPAQUE)
        return r->program->refusals.items[instr->detail];
    if (instr->op == WM_IR_READ) {
        const wm_contents *contents = &r->program->memories.items[instr->detail].contents;
        return contents->read ? NULL : contents->missing;
    }
    if (instr->op == WM_IR_SELECT && !(r->cause_of[instr->in[0]] && r->cause_of[instr->in[1]]))
        return r->cause_of[instr->in[2]];
    const char *cause = NULL;
    if (instr->op <= WM_IR_REDUCE && r->definitions[instr->to] == 1)
        for (uint32_t i = 0; i < wm_opcode_operands(instr->op) && !cause; i++)
            cause = r->cause_of[instr->in[i]];
    return cause;
}

static void insist_on_known(rewriter *r, const wm_instr *instr)
{
    const uint32_t steering = wm_opcode_touches_memory(instr->op) ? 1
                              : instr->op >= WM_IR_CHECK          ? wm_opcode_operands(instr->op)
                                                                  : 0;
    for (uint32_t i = 0; i < steering; i++)
        if (r->unknowns->doubtful[instr->in[i]])
            append(r, (wm_instr){.op = WM_IR_KNOWN, .in = {doubt_of(r, instr->in[i])}});
}

static void rewrite_needed(rewriter *r, wm_instr instr)
{
    const bool *doubtful = r->unknowns->doubtful;
    insist_on_known(r, &instr);
    if (r->cause_of[instr.to]) {
        instr.op = WM_IR_IDLE;
        r->program->registers.items[instr.to].is_constant = true;
    } else if (doubtful[instr.to] || wm_opcode_writes_memory(instr.op)) {
        const wm_reg doubt = doubt_of_result(r, &instr);
        if (doubtful[instr.to])
            append(r, (wm_instr){.op = WM_IR_MOV,
                                 .type = WM_U64,
                                 .to = doubt_of(r, instr.to),
                                 .in = {doubt}});
    }
    if (instr.op == WM_IR_WRITE && r->cause_of[instr.in[1]])
        instr.op = WM_IR_IDLE;
    /* What it serves may be dropped here and live on as a doubt. */
    if (wm_opcode_jumps(instr.op))
        instr.in[1] = WM_REG_ZERO;
    append(r, instr);
}

static void rewrite(rewriter *r)
{
    const wm_instr *instrs = r->program->instrs.items;
    const size_t length = r->program->instrs.count;
    const bool *needed = r->unknowns->slice.needed;
    add_shadows(r);
    for (size_t at = 0; at < length; at++)
        r->definitions[instrs[at].to]++;
    for (size_t at = 0; at < length; at++)
        if (needed[at] && instrs[at].to != WM_REG_ZERO && r->definitions[instrs[at].to] == 1)
            r->cause_of[instrs[at].to] = lasting_cause(r, &instrs[at]);
    for (size_t at = 0; at < length; at++) {
        r->moved_to[at] = (uint32_t)r->instrs.count;
        r->original = &instrs[at];
        if (needed[at])
            rewrite_needed(r, instrs[at]);
        else
            append(r, instrs[at]);
    }
    for (size_t at = 0; at < r->instrs.count; at++)
        if (wm_opcode_jumps(r->instrs.items[at].op))
            r->instrs.items[at].detail = r->moved_to[r->instrs.items[at].detail];
}

wm_status wm_add_doubts(wm_unknowns *unknowns, wm_error *err)
{
    wm_program *program = unknowns->program;
    wm_arena *arena = &unknowns->arena;
    const size_t registers = program->registers.count;
    rewriter r = {.unknowns = unknowns,
                  .program = program,
                  .register_count = (uint32_t)registers,
                  .memory_count = (uint32_t)program->memories.count,
                  .definitions = wm_arena_alloc(arena, registers, sizeof *r.definitions),
                  .cause_of = wm_arena_alloc(arena, registers, sizeof *r.cause_of),
                  .doubt_of = wm_arena_alloc(arena, registers, sizeof *r.doubt_of),
                  .shadow_of = wm_arena_alloc(arena, program->memories.count, sizeof(uint32_t)),
                  .moved_to = wm_arena_alloc(arena, program->instrs.count, sizeof *r.moved_to)};
    if (!r.definitions || !r.cause_of || !r.doubt_of || !r.shadow_of || !r.moved_to)
        return wm_fail_memory(err);
    rewrite(&r);
    free(program->instrs.items);
    program->instrs.items = r.instrs.items;
    program->instrs.count = r.instrs.count;
    program->instrs.capacity = r.instrs.capacity;
    return r.failed ? wm_fail_memory(err) : WM_OK;
}
