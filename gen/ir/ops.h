/* All of the IR's operations. */
#ifndef WM_GEN_IR_OPS_H
#define WM_GEN_IR_OPS_H

#include "gen/ir/values.h"

/* Operations that do more than make a value; builder.h says what each does. An instruction may name
 * registers beyond its operands: it waits for those, but does not need their values. */
#define WM_EFFECT_OPS(X) \
    X(OPAQUE, 3)         \
    X(ACCESS, 1)         \
    X(READ, 1)           \
    X(WRITE, 2)          \
    X(UPDATE, 3)         \
    X(CHECK, 1)          \
    X(BARRIER, 0)        \
    X(JUMP, 0)           \
    X(JUMP_IF, 1)        \
    X(JUMP_UNLESS, 1)    \
    X(EXIT, 0)

#define WM_AS_OPCODE(name, operands) WM_IR_##name,
typedef enum { WM_VALUE_OPS(WM_AS_OPCODE) WM_EFFECT_OPS(WM_AS_OPCODE) WM_IR_OP_COUNT } wm_opcode;

static inline bool wm_opcode_makes_value(wm_opcode op)
{
    return op < WM_IR_OPAQUE;
}

static inline bool wm_opcode_compares(wm_opcode op)
{
    return op >= WM_IR_EQ && op <= WM_IR_LE;
}

static inline bool wm_opcode_jumps(wm_opcode op)
{
    return op >= WM_IR_JUMP && op <= WM_IR_JUMP_UNLESS;
}

/* Whether the next instruction starts a basic block. */
static inline bool wm_opcode_ends_block(wm_opcode op)
{
    return op >= WM_IR_BARRIER;
}

typedef enum {
    WM_ATOMIC_ADD,
    WM_ATOMIC_SUB,
    WM_ATOMIC_MIN,
    WM_ATOMIC_MAX,
    WM_ATOMIC_AND,
    WM_ATOMIC_OR,
    WM_ATOMIC_XOR,
    WM_ATOMIC_EXCHANGE,
    WM_ATOMIC_COMPARE_EXCHANGE
} wm_atomic;

uint32_t wm_opcode_operands(wm_opcode op);

/* One lane of a value operation. `from` matters only to CONVERT and to those that take a mode. */
uint64_t wm_evaluate(wm_opcode op, wm_type type, wm_type from, uint64_t a, uint64_t b, uint64_t c);

#endif
