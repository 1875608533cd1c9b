/* Charges what has been built to the GPU's pipes. */
#include "gen/ptx/assembler/kinds.h"
#include "gen/ptx/lower/lowering.h"

/* In the unit of a chain. A function's first guess comes from the special pipe. */
enum { SPECIAL_LATENCY = 5, TENSOR_LATENCY = 7 };
enum { CALL_COST = 3 /* BSSY, BRA and BSYNC around a slow path */, MOST_EXCESS = 8 };
enum { MATRIX_UNIT = 16 * 8 * 16 * 16 /* m * n * k * bits */, WARPGROUP_WARPS = 4 };

/* Sums, left shifts and moves can be written as an IMAD, which the float pipe runs. ptxas does so
 * when the integer pipe, which has half as many lanes, would hold the rest up. */
static wm_class either_pipe(const wm_ptx_lowering *l)
{
    return l->integer_excess > 0 ? WM_CLASS_FLOAT : WM_CLASS_INTEGER;
}

static uint8_t chain_of(const wm_ptx_step *step, uint32_t rest, uint32_t specials)
{
    if (step->pipe == WM_CLASS_TENSOR)
        return TENSOR_LATENCY;
    /* The latency of an S2R is part of every kernel's start. */
    if (wm_ptx_is(step->instr, "mov"))
        return 1;
    const uint32_t each = step->pipe == WM_CLASS_DOUBLE ? 2 : 1;
    return (uint8_t)(specials ? WM_MIN(rest * each + specials * SPECIAL_LATENCY, UINT8_MAX) : 0);
}

static void charge(const wm_ptx_step *step, uint32_t position, wm_charge amount)
{
    wm_ptx_lowering *l = step->lowering;
    amount.flags = step->instr->flags & WM_PTX_ONCE ? WM_INSTR_ONCE : 0;
    wm_build_charge(step->b, position, amount);
    l->integer_excess += amount.pipe == WM_CLASS_INTEGER ? amount.cost : -amount.cost;
    l->integer_excess = WM_MAX(WM_MIN(l->integer_excess, MOST_EXCESS), -MOST_EXCESS);
}

/* A vector of bytes shares one register, and PRMTs take it apart or put it together. */
static uint16_t byte_moves(const wm_ptx_instr *instr)
{
    const bool moves_bytes =
        wm_ptx_is_any(instr, "ld st") && wm_ptx_type_bits(instr->types[0]) == 8;
    return moves_bytes && !(instr->flags & (WM_PTX_FREE | WM_PTX_UNUSED))
               ? (uint16_t)(instr->vector - 1)
               : 0;
}

void wm_ptx_charge(const wm_ptx_step *step, uint32_t position)
{
    const wm_ptx_instr *instr = step->instr;
    if (!(instr->flags & (WM_PTX_FREE | WM_PTX_FOLDED)) && step->cost) {
        const uint16_t specials = WM_MIN(step->specials, step->cost);
        const uint16_t jumps =
            step->cost > CALL_COST + specials && wm_ptx_hides_a_call(instr) ? CALL_COST : 0;
        const uint16_t rest = (uint16_t)(step->cost - specials - jumps);
        const wm_class pipe = step->takes_either_pipe ? either_pipe(step->lowering) : step->pipe;
        charge(step, position, (wm_charge){pipe, rest, chain_of(step, rest, specials), 0});
        charge(step, position, (wm_charge){WM_CLASS_SPECIAL, specials, rest != 0, 0});
        charge(step, position, (wm_charge){WM_CLASS_CONTROL, jumps, CALL_COST, 0});
    }
    charge(step, wm_build_position(step->b),
           (wm_charge){either_pipe(step->lowering), instr->extra, 1, 0});
    charge(step, wm_build_position(step->b),
           (wm_charge){WM_CLASS_INTEGER, byte_moves(instr), 1, 0});
}

/* The number after `letter` in a shape like m16n8k16. */
static uint64_t side_of(const char *shape, char letter)
{
    uint64_t side = 0;
    const char *at = strchr(shape, letter);
    while (at && wm_is_digit(*++at) && side < MATRIX_UNIT)
        side = 10 * side + (uint64_t)(*at - '0');
    return side;
}

static uint32_t factor_bits(const wm_ptx_instr *instr)
{
    if (instr->types[0] == WM_PTX_F64)
        return 256; /* the pipe takes 16 times as long as for halves */
    if (wm_ptx_has(instr, "tf32"))
        return 32;
    if (wm_ptx_has(instr, "e4m3") || wm_ptx_has(instr, "e5m2"))
        return 8;
    if (instr->types[0] != WM_PTX_S32)
        return 16;
    return wm_ptx_has(instr, "b1") ? 1 : wm_ptx_has(instr, "s4") || wm_ptx_has(instr, "u4") ? 4 : 8;
}

void wm_ptx_multiply_matrices(wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    uint64_t size = 0;
    for (uint32_t i = 0; i < instr->modifier_count && !size; i++) {
        const char *shape = instr->modifiers[i];
        size = side_of(shape, 'm') * side_of(shape, 'n') * side_of(shape, 'k');
    }
    size = size * factor_bits(instr) / MATRIX_UNIT;
    if (wm_ptx_is(instr, "wgmma"))
        size /= WARPGROUP_WARPS;
    step->pipe = WM_CLASS_TENSOR;
    step->cost = (uint16_t)WM_MAX(WM_MIN(size, UINT8_MAX), 1);
}

/* The stack pointer; the descriptor of global memory; and S2UR, UMOV and ULEA for the start of the
 * block's shared memory in its cluster's. */
void wm_ptx_charge_prologue(wm_ptx_lowering *l)
{
    enum { ALWAYS = 2, FOR_SHARED = 3 };
    const bool has_shared = l->regions.space_bytes[WM_PTX_SHARED] > 0;
    wm_ptx_move_to(l, l->body->entry->location);
    wm_build_charge(l->b, wm_build_position(l->b),
                    (wm_charge){WM_CLASS_INTEGER, has_shared ? ALWAYS + FOR_SHARED : ALWAYS, 1, 0});
}
