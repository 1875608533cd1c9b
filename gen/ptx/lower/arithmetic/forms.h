/* The forms of arithmetic instructions are rows of tables, one table to a file. */
#ifndef WM_GEN_PTX_LOWER_ARITHMETIC_FORMS_H
#define WM_GEN_PTX_LOWER_ARITHMETIC_FORMS_H

#include "gen/ptx/lower/arithmetic/modifiers.h"
#include "gen/ptx/lower/operands.h"

/* Sets of types. */
#define WM_AS_PTX_TYPE_BIT(id, suffix, bits) WM_ON_##id = 1 << WM_PTX_##id,
enum {
    WM_PTX_TYPES(WM_AS_PTX_TYPE_BIT) WM_ON_INT32 = WM_ON_U32 | WM_ON_S32,
    WM_ON_WORDS = WM_ON_INT32 | WM_ON_U64 | WM_ON_S64,
    WM_ON_INTEGERS = WM_ON_WORDS | WM_ON_U16 | WM_ON_S16,
    WM_ON_INT16X2 = WM_ON_U16X2 | WM_ON_S16X2,
    WM_ON_BIT_WORDS = WM_ON_B32 | WM_ON_B64,
    WM_ON_BITS = WM_ON_BIT_WORDS | WM_ON_B16,
    WM_ON_FLOATS = WM_ON_F32 | WM_ON_F64,
    WM_ON_HALVES = WM_ON_F16 | WM_ON_BF16 | WM_ON_F16X2 | WM_ON_BF16X2,
    WM_ON_SCALARS = WM_ON_BITS | WM_ON_INTEGERS | WM_ON_FLOATS
};

enum { WM_PTX_MOST_SOURCES = 5 };

typedef struct wm_ptx_form wm_ptx_form;

/* An instruction that has been matched with its form. */
typedef struct {
    wm_ptx_step *step;
    const wm_ptx_form *form;
    wm_ptx_modifiers modifiers;
    wm_type type, second_type; /* for packed types, those of one element */
    wm_reg in[WM_PTX_MOST_SOURCES];
    uint32_t source_count;
    wm_reg paired; /* the value for q in p|q, if the form has one */
} wm_ptx_operation;

struct wm_ptx_form {
    const char *name;
    uint32_t types[3];           /* sets; 0 where it has no such type */
    uint32_t required, optional; /* groups of modifiers */
    /* A letter for the type of each source: 1, 2 or 3 for the instruction's own, `e` for the first
     * taken element by element, `w` for twice the first, `u` for u32, `p` for a predicate. Those
     * after a `?` may be left out. NULL leaves both sources and results to `lower`. */
    const char *sources;
    /* Returns the result, or WM_NONE if there is none to give. */
    wm_reg (*lower)(wm_ptx_operation *o);
    wm_opcode opcode; /* for `lower` */
    /* Instructions on sm_90, with types of up to 32 bits and with 64. `lower` may know better. */
    uint8_t costs[2];
};

/* Each ends with a row that has no name. The first row that fits is taken. */
extern const wm_ptx_form wm_ptx_move_forms[], wm_ptx_integer_forms[], wm_ptx_bit_forms[],
    wm_ptx_comparison_forms[], wm_ptx_conversion_forms[], wm_ptx_float_forms[],
    wm_ptx_video_forms[];

static inline bool wm_ptx_with(const wm_ptx_operation *o, uint32_t groups)
{
    return (o->modifiers.groups & groups) != 0;
}

/* The place of its word in one group, which is 0 for the first and for none. */
static inline uint32_t wm_ptx_word(const wm_ptx_operation *o, uint32_t group)
{
    return o->modifiers.words[wm_lowest_bit(group)];
}

static inline wm_reg wm_ptx_number(const wm_ptx_operation *o, uint64_t bits)
{
    return wm_build_constant(o->step->b, bits);
}

static inline wm_reg wm_ptx_apply(const wm_ptx_operation *o, wm_opcode op, wm_type type, wm_reg a,
                                  wm_reg b)
{
    return wm_build_binary(o->step->b, op, type, a, b);
}

static inline wm_reg wm_ptx_apply_number(const wm_ptx_operation *o, wm_opcode op, wm_type type,
                                         wm_reg a, uint64_t b)
{
    return wm_ptx_apply(o, op, type, a, wm_ptx_number(o, b));
}

/* An integer with all of its 64 bits made right. */
static inline wm_reg wm_ptx_widen(const wm_ptx_operation *o, wm_type from, wm_reg a)
{
    return wm_build_convert(o->step->b, WM_S64, from, a);
}

static inline void wm_ptx_set_carry(const wm_ptx_operation *o, wm_reg value)
{
    wm_ptx_result(o->step, &(const wm_ptx_operand){.kind = WM_PTX_SPECIAL}, value);
}

/* ---- costs.c ---- */

/* Sets the step's pipe and cost from the form, and from what the assembler would fold together. */
void wm_ptx_set_usual_cost(const wm_ptx_operation *o);

/* ---- pieces.c ---- */

wm_type wm_ptx_element_type(wm_ptx_type type);
uint32_t wm_ptx_element_count(wm_ptx_type type);
/* Element `index` of a packed value, with anything above its `bits`. */
wm_reg wm_ptx_element(const wm_ptx_operation *o, wm_reg packed, uint32_t bits, uint32_t index);
/* The same for an integer, extended to 64 bits with a sign if `packed_type` has one. */
wm_reg wm_ptx_whole_element(const wm_ptx_operation *o, wm_ptx_type packed_type, wm_reg packed,
                            uint32_t bits, uint32_t index);
wm_reg wm_ptx_pack(const wm_ptx_operation *o, const wm_reg *elements, uint32_t bits,
                   uint32_t count);
/* Clamps a `type` to what an integer of `bits` can hold. */
wm_reg wm_ptx_saturate(const wm_ptx_operation *o, wm_type type, wm_reg a, uint32_t bits,
                       bool is_signed);
/* A count of bits from 0 to 32, as the instruction's .clamp or .wrap makes it. */
wm_reg wm_ptx_limited_count(const wm_ptx_operation *o, wm_reg count);
/* AND, OR or XOR of two predicates. */
wm_reg wm_ptx_logic(const wm_ptx_operation *o, wm_opcode op, wm_reg p, wm_reg q);
/* Joins p with the last source, as the instruction's .and, .or or .xor says, if it has one. */
wm_reg wm_ptx_join_predicate(const wm_ptx_operation *o, wm_reg p);
/* The IR's mode for the instruction's modifiers. */
uint32_t wm_ptx_mode(const wm_ptx_operation *o);
/* A float operand as .ftz has it, if the instruction has that. */
wm_reg wm_ptx_flushed(const wm_ptx_operation *o, wm_type type, wm_reg a);
/* The form's opcode on its one or two sources. */
wm_reg wm_ptx_plain(wm_ptx_operation *o);

/* ---- comparisons.c ---- */

/* The comparison that the instruction's modifiers name. */
wm_reg wm_ptx_compare(const wm_ptx_operation *o, wm_type type, wm_reg a, wm_reg b);

#endif
