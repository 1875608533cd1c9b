/* The IR's types and its operations on values, listed once. */
#ifndef WM_GEN_IR_VALUES_H
#define WM_GEN_IR_VALUES_H

#include "base/common.h"

/* A register holds 64 bits. An operation reads as many of the low ones as its type has, and what
 * it leaves above them means nothing: to widen a value, convert it. */
typedef enum {
    WM_S8,
    WM_U8,
    WM_S16,
    WM_U16,
    WM_S32,
    WM_U32,
    WM_S64,
    WM_U64,
    WM_F32,
    WM_F64,
    WM_F16,
    WM_BF16,
    WM_TF32, /* a float whose low 13 bits are zero */
    WM_E4M3,
    WM_E5M2,
    WM_TYPE_COUNT
} wm_type;

static inline bool wm_type_is_float(wm_type type)
{
    return type >= WM_F32;
}

/* A float that C does not have. */
static inline bool wm_type_is_short_float(wm_type type)
{
    return type >= WM_F16;
}

static inline bool wm_type_is_signed(wm_type type)
{
    return !wm_type_is_float(type) && type % 2 == 0;
}

/* For an integer type. */
static inline wm_type wm_type_unsigned(wm_type type)
{
    return (wm_type)(type | 1);
}

/* The unsigned integer type of 1, 2, 4 or 8 bytes. */
static inline wm_type wm_word_type(uint32_t bytes)
{
    return (wm_type)(WM_U8 + 2 * wm_lowest_bit(bytes));
}

static inline uint32_t wm_type_bits(wm_type type)
{
    static const uint8_t float_bits[] = {32, 64, 16, 16, 32, 8, 8};
    return wm_type_is_float(type) ? float_bits[type - WM_F32] : 8U << (type / 2);
}

/* An integer's value as 64 bits, with its sign if its type has one; a float's bits. */
static inline uint64_t wm_extend(wm_type type, uint64_t bits)
{
    const uint64_t mask = wm_low_bits(wm_type_bits(type));
    const uint64_t sign = wm_type_is_signed(type) ? mask ^ (mask >> 1) : 0;
    return ((bits & mask) ^ sign) - sign;
}

/* A *mode* is one way of rounding, and any of the flags that follow those. */
enum {
    WM_ROUND_TO_EVEN,
    WM_ROUND_TO_ZERO,
    WM_ROUND_DOWN,
    WM_ROUND_UP,
    WM_ROUND_TIES_AWAY,
    WM_ROUNDING_MASK = 7,
    WM_MODE_FLUSH = 8,         /* subnormal results become zero, and so do operands but RECAST's */
    WM_MODE_UNIT = 16,         /* the result is clamped to [0, 1], and a NaN becomes 0 */
    WM_MODE_NOT_NEGATIVE = 32, /* a negative result becomes 0 */
    WM_MODE_FINITE = 64        /* the largest number stands in for infinity */
};

/* X(name, operands). All are defined for all operands: integers wrap, dividing by zero gives all
 * ones as quotient and as remainder, and a shift count is an unsigned 32-bit number that shifts
 * everything out when it is too large. Comparisons give a 64-bit 0 or 1. */
#define WM_COMMON_OPS(X)                                                               \
    X(MOV, 1)     /* all 64 bits, whatever the type */                                 \
    X(CONVERT, 1) /* from the type `from`; floats to integers truncate and saturate */ \
    X(ADD, 2)                                                                          \
    X(SUB, 2)                                                                          \
    X(MUL, 2)                                                                          \
    X(DIV, 2)                                                                          \
    X(REM, 2)                                                                          \
    X(MIN, 2)                                                                          \
    X(MAX, 2)                                                                          \
    X(NEG, 1)                                                                          \
    X(ABS, 1)                                                                          \
    X(AND, 2) /* from here to CLZ, integers only */                                    \
    X(OR, 2)                                                                           \
    X(XOR, 2)                                                                          \
    X(SHL, 2)                                                                          \
    X(SHR, 2)                                                                          \
    X(MUL_HIGH, 2) /* the upper half of the full product */                            \
    X(POPC, 1)                                                                         \
    X(CLZ, 1)                                                                          \
    X(SQRT, 1) /* from here to CEIL, floats only */                                    \
    X(FLOOR, 1)                                                                        \
    X(CEIL, 1)                                                                         \
    X(EQ, 2)                                                                           \
    X(NE, 2)                                                                           \
    X(LT, 2)                                                                           \
    X(LE, 2)                                                                           \
    X(SELECT, 3) /* a if the condition c holds, else b */

/* Those that seldom reach an address, and are worked out one lane at a time. */
#define WM_RARE_OPS(X)                                                                     \
    X(REVERSE, 1) /* the bits of an integer */                                             \
    X(PERMUTE, 3) /* four of the bytes of a and b, as PTX's prmt picks them with c */      \
    X(NTH_BIT, 3) /* the place of a's c-th set bit from place b, as PTX's fns */           \
    X(FMA, 3)     /* from here on, for floats, with a mode in place of `from` */           \
    X(SUM, 2)                                                                              \
    X(PRODUCT, 2)                                                                          \
    X(QUOTIENT, 2)                                                                         \
    X(ROOT, 1)                                                                             \
    X(WHOLE, 1)  /* rounds to a whole number */                                            \
    X(RECAST, 2) /* converts from the wm_type b; one of the two types may be an integer */ \
    X(RSQRT, 1)  /* from here on, rounded from a double that is a few last places off */   \
    X(SIN, 1)                                                                              \
    X(COS, 1)                                                                              \
    X(LOG2, 1)                                                                             \
    X(EXP2, 1)                                                                             \
    X(TANH, 1)

#define WM_VALUE_OPS(X) WM_COMMON_OPS(X) WM_RARE_OPS(X)

#endif
