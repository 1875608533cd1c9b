/* A PTX instruction as written. Its meaning is left to whoever reads it, so that an instruction we
 * have never heard of still parses, and is refused only if it matters. */
#ifndef WM_GEN_PTX_INSTR_H
#define WM_GEN_PTX_INSTR_H

#include <string.h>

#include "traces/event.h"

/* X(id, suffix, bits) */
#define WM_PTX_TYPES(X)     \
    X(PRED, "pred", 1)      \
    X(B8, "b8", 8)          \
    X(B16, "b16", 16)       \
    X(B32, "b32", 32)       \
    X(B64, "b64", 64)       \
    X(B128, "b128", 128)    \
    X(U8, "u8", 8)          \
    X(U16, "u16", 16)       \
    X(U32, "u32", 32)       \
    X(U64, "u64", 64)       \
    X(S8, "s8", 8)          \
    X(S16, "s16", 16)       \
    X(S32, "s32", 32)       \
    X(S64, "s64", 64)       \
    X(U16X2, "u16x2", 32)   \
    X(S16X2, "s16x2", 32)   \
    X(F16, "f16", 16)       \
    X(BF16, "bf16", 16)     \
    X(TF32, "tf32", 32)     \
    X(F32, "f32", 32)       \
    X(F64, "f64", 64)       \
    X(F16X2, "f16x2", 32)   \
    X(BF16X2, "bf16x2", 32) \
    X(F32X2, "f32x2", 64)   \
    X(E4M3X2, "e4m3x2", 16) \
    X(E5M2X2, "e5m2x2", 16)

#define WM_AS_PTX_TYPE(id, suffix, bits) WM_PTX_##id,
typedef enum { WM_PTX_NO_TYPE, WM_PTX_TYPES(WM_AS_PTX_TYPE) WM_PTX_TYPE_COUNT } wm_ptx_type;

const char *wm_ptx_type_suffix(wm_ptx_type type);

static inline uint32_t wm_ptx_type_bits(wm_ptx_type type)
{
#define WM_AS_PTX_BITS(id, suffix, bits) bits,
    static const uint8_t widths[] = {0, WM_PTX_TYPES(WM_AS_PTX_BITS)};
    return widths[type];
}

/* 0 for a predicate. */
static inline uint32_t wm_ptx_type_bytes(wm_ptx_type type)
{
    return wm_ptx_type_bits(type) / 8;
}

/* The untyped type of 8 to 128 bits. */
static inline wm_ptx_type wm_ptx_bits_type(uint32_t bits)
{
    return (wm_ptx_type)(WM_PTX_B8 + wm_lowest_bit(bits / 8));
}

static inline bool wm_ptx_type_is_signed(wm_ptx_type type)
{
    return (type >= WM_PTX_S8 && type <= WM_PTX_S64) || type == WM_PTX_S16X2;
}

static inline bool wm_ptx_type_is_float(wm_ptx_type type)
{
    return type >= WM_PTX_F16;
}

typedef enum {
    WM_PTX_GENERIC, /* no space is named */
    WM_PTX_GLOBAL,
    WM_PTX_SHARED, /* shared::cta and shared::cluster too */
    WM_PTX_LOCAL,
    WM_PTX_CONST,
    WM_PTX_PARAM,
    WM_PTX_SPACE_COUNT
} wm_ptx_space;

typedef enum {
    WM_PTX_NOTHING,  /* the sink `_`, or no guard */
    WM_PTX_REGISTER, /* `index`. The parts of a .v2 or .v4 register are registers of their own. */
    WM_PTX_SPECIAL,  /* `name`, such as "%tid.x": any name with % that was not declared */
    WM_PTX_INTEGER,  /* `bits`, in two's complement; a constant expression is worked out */
    WM_PTX_SINGLE,   /* `bits` of a 0f literal */
    WM_PTX_DOUBLE,   /* `bits` of a 0d or decimal literal */
    WM_PTX_VARIABLE, /* the address of variable `index` in its own space, plus `bits` */
    WM_PTX_FUNCTION, /* `index` */
    WM_PTX_LABEL,    /* `index` is the position of the instruction after it */
    WM_PTX_VECTOR,   /* {items} */
    WM_PTX_PAIR,     /* items[0]|items[1] */
    WM_PTX_LIST,     /* a call's (items), or what a .branchtargets or .calltargets name lists; a
                        .callprototype's name is an empty list */
    WM_PTX_ADDRESS   /* [items[0] + bits, items[1], ...]; the first is an integer, a register or a
                        variable without an offset of its own */
} wm_ptx_operand_kind;

typedef struct wm_ptx_operand {
    wm_ptx_operand_kind kind;
    bool negated; /* !p */
    uint32_t index;
    uint32_t count; /* of items */
    uint64_t bits;
    const char *name; /* a special register's; for another register, a selector like "b0" or NULL */
    struct wm_ptx_operand *items;
} wm_ptx_operand;

enum { WM_PTX_MOST_TYPES = 4 };

/* What the assembler makes of an instruction, beyond what its text says. */
enum {
    WM_PTX_FREE = 1,         /* it leaves no instruction behind, and so makes no request */
    WM_PTX_MERGES_LANES = 2, /* an atomic that serves lanes on one word together */
    WM_PTX_ONE_LANE = 4,     /* an atomic that one lane makes for its whole warp */
    WM_PTX_NO_RESULT = 8,    /* an atomic whose old value is not fetched */
    /* An atomic that becomes a load and compare-and-swaps until every lane has had its turn: in
     * any space if it has 16 bits, and else only in shared memory. See docs/assembler.md. */
    WM_PTX_SWAP_LOOP = 16,
    WM_PTX_NO_UNROLL = 32, /* it follows .pragma "nounroll" */
    /* A load made of several, whose last bytes may not be the program's to read. */
    WM_PTX_MERGED = 64,
    WM_PTX_UNUSED = 128,          /* it is free because nothing needs its results */
    WM_PTX_FOLDED = 256,          /* its work is done by another instruction */
    WM_PTX_MULTIPLIES = 512,      /* a sum that has taken in the product before it */
    WM_PTX_HAS_RECIPROCAL = 1024, /* a division by what an earlier one divided by */
    WM_PTX_ONCE = 2048 /* it steps or tests a counter, once for all of its block's `laps` */
};

typedef struct {
    const char *mnemonic;         /* "ld.global.v2.f32" */
    const char *name;             /* "ld" */
    const char *const *modifiers; /* "global", "v2", "f32" */
    uint32_t modifier_count;
    wm_ptx_type types[WM_PTX_MOST_TYPES]; /* the modifiers that are types, in order */
    wm_ptx_space spaces[2];               /* and those that are spaces */
    uint32_t vector;                      /* 2 for .v2; 1 without such a modifier */
    wm_ptx_operand guard;                 /* @p, or WM_PTX_NOTHING */
    wm_ptx_operand *operands;
    uint32_t operand_count;
    bool has_result;   /* it writes the registers of operands[0], and reads all the others */
    uint8_t extra;     /* integer instructions that ptxas adds for it, even if it is free */
    uint16_t flags;    /* WM_PTX_FREE and the like */
    uint32_t line;     /* in the PTX */
    uint32_t location; /* among the module's locations; never WM_NONE */
} wm_ptx_instr;

static inline bool wm_ptx_is(const wm_ptx_instr *instr, const char *name)
{
    return strcmp(instr->name, name) == 0;
}

/* Whether `word` is one of the space-separated `words`. */
bool wm_ptx_among(const char *word, const char *words);

static inline bool wm_ptx_is_any(const wm_ptx_instr *instr, const char *names)
{
    return wm_ptx_among(instr->name, names);
}

static inline bool wm_ptx_is_guarded(const wm_ptx_instr *instr)
{
    return instr->guard.kind != WM_PTX_NOTHING;
}

static inline bool wm_ptx_has(const wm_ptx_instr *instr, const char *modifier)
{
    for (uint32_t i = 0; i < instr->modifier_count; i++)
        if (strcmp(instr->modifiers[i], modifier) == 0)
            return true;
    return false;
}

static inline uint32_t wm_ptx_element_bytes(const wm_ptx_instr *instr)
{
    return wm_ptx_type_bytes(instr->types[0]);
}

static inline wm_ptx_operand wm_ptx_literal(uint64_t value)
{
    return (wm_ptx_operand){.kind = WM_PTX_INTEGER, .bits = value};
}

/* A vector's or a pair's items; any other operand is its own only part. */
static inline uint32_t wm_ptx_part_count(const wm_ptx_operand *operand)
{
    return operand->kind == WM_PTX_VECTOR || operand->kind == WM_PTX_PAIR ? operand->count : 1;
}

static inline const wm_ptx_operand *wm_ptx_part(const wm_ptx_operand *operand, uint32_t index)
{
    const bool has_parts = operand->kind == WM_PTX_VECTOR || operand->kind == WM_PTX_PAIR;
    return has_parts ? &operand->items[index] : operand;
}

/* Fills in the fields from `mnemonic` to `vector`. False if memory runs out. */
bool wm_ptx_name_instr(wm_ptx_instr *instr, wm_span mnemonic, wm_arena *arena);

#endif
