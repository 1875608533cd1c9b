/* All of the IR's operations. */
#ifndef WM_GEN_IR_OPS_H
#define WM_GEN_IR_OPS_H

#include "gen/ir/values.h"

/* Operations that do more than make a value from the thread's own; builder.h says what each does.
 * An instruction may name registers beyond its operands: it waits for those, but does not need
 * their values. */
#define WM_EFFECT_OPS(X)                                                 \
    X(OPAQUE, 0)                                                         \
    X(IDLE, 0) /* is only counted */                                     \
    X(SHUFFLE, 3)                                                        \
    X(BALLOT, 3)                                                         \
    X(MATCH, 3)                                                          \
    X(REDUCE, 3)                                                         \
    X(READ, 1)                                                           \
    X(READ_DOUBT, 1) /* the greatest of the bytes, in all eight bytes */ \
    X(WRITE, 2)                                                          \
    X(UPDATE, 3)                                                         \
    X(CHECK, 1)                                                          \
    X(KNOWN, 1) /* fails on a doubt; see unknowns.h */                   \
    X(ACCESS, 1)                                                         \
    X(BULK, 2)                                                           \
    X(BARRIER, 2)                                                        \
    X(JUMP, 0)                                                           \
    X(JUMP_IF, 1)                                                        \
    X(JUMP_UNLESS, 1)                                                    \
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

static inline bool wm_opcode_crosses_lanes(wm_opcode op)
{
    return op >= WM_IR_SHUFFLE && op <= WM_IR_REDUCE;
}

static inline bool wm_opcode_touches_memory(wm_opcode op)
{
    return op >= WM_IR_READ && op <= WM_IR_UPDATE;
}

static inline bool wm_opcode_writes_memory(wm_opcode op)
{
    return op == WM_IR_WRITE || op == WM_IR_UPDATE;
}

static inline bool wm_opcode_reads_memory(wm_opcode op)
{
    return wm_opcode_touches_memory(op) && op != WM_IR_WRITE;
}

static inline bool wm_opcode_requests(wm_opcode op)
{
    return op == WM_IR_ACCESS || op == WM_IR_BULK;
}

/* Whether it can make an event. */
static inline bool wm_opcode_ends_run(wm_opcode op)
{
    return op >= WM_IR_ACCESS;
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
    WM_ATOMIC_COMPARE_EXCHANGE,
    WM_ATOMIC_INCREMENT, /* up to the value, and then to zero */
    WM_ATOMIC_DECREMENT, /* down to zero, and then to the value */
    WM_ATOMIC_ARRIVE     /* see mbarrier.h */
} wm_atomic;

uint32_t wm_opcode_operands(wm_opcode op);

/* One lane of a value operation. `from` matters only to CONVERT and to those that take a mode. */
uint64_t wm_evaluate(wm_opcode op, wm_type type, wm_type from, uint64_t a, uint64_t b, uint64_t c);

#endif
