/* The modifiers of arithmetic instructions, other than their types. */
#ifndef WM_GEN_PTX_LOWER_ARITHMETIC_MODIFIERS_H
#define WM_GEN_PTX_LOWER_ARITHMETIC_MODIFIERS_H

#include "gen/ptx/instr.h"

/* X(group, its words). An instruction has at most one word of a group. */
#define WM_PTX_MODIFIER_GROUPS(X)                                   \
    X(HALF, "lo hi")                                                \
    X(WIDE, "wide")                                                 \
    X(CC, "cc")                                                     \
    X(SAT, "sat")                                                   \
    X(RELU, "relu")                                                 \
    X(FTZ, "ftz")                                                   \
    X(SATFINITE, "satfinite")                                       \
    X(NEAREST, "rn")                                                \
    X(AWAY, "rna")                                                  \
    X(ROUNDING, "rn rz rm rp") /* in the order of the IR's modes */ \
    X(TO_WHOLE, "rni rzi rmi rpi")                                  \
    X(APPROX, "approx")                                             \
    X(FULL, "full")                                                 \
    X(NAN, "NaN")                                                   \
    X(XORSIGN, "xorsign")                                           \
    X(ABS, "abs")                                                   \
    X(SHIFTAMT, "shiftamt")                                         \
    X(SIDE, "l r")                                                  \
    X(LIMIT, "clamp wrap")                                          \
    X(PATTERN, "f4e b4e rc8 ecl ecr rc16")                          \
    X(ORDER, "eq ne lt le gt ge")                                   \
    X(UNSIGNED_ORDER, "lo ls hi hs")                                \
    X(UNORDERED, "equ neu ltu leu gtu geu num nan")                 \
    X(LOGIC, "and or xor")                                          \
    X(CLASS, "finite infinite number notanumber normal subnormal")  \
    X(PACK, "pack")                                                 \
    X(NIBBLES, "u4 s4 u2 s2")                                       \
    X(VECTOR, "v2 v4")                                              \
    X(ADD, "add")

#define WM_AS_PTX_GROUP(id, words) WM_PTX_GROUP_##id,
#define WM_AS_PTX_GROUP_BIT(id, words) WM_MOD_##id = 1 << WM_PTX_GROUP_##id,
enum { WM_PTX_MODIFIER_GROUPS(WM_AS_PTX_GROUP) WM_PTX_GROUP_COUNT };
enum { WM_PTX_MODIFIER_GROUPS(WM_AS_PTX_GROUP_BIT) };

typedef struct {
    uint32_t groups;                   /* the WM_MOD_ bits of those that it has */
    uint8_t words[WM_PTX_GROUP_COUNT]; /* the word's place in its group; 0 without one */
} wm_ptx_modifiers;

/* False unless each modifier is a type, or the only word of one of the `allowed` groups. */
bool wm_ptx_read_modifiers(const wm_ptx_instr *instr, uint32_t allowed,
                           wm_ptx_modifiers *modifiers);

#endif
