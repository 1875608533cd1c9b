/* The language's types. A size can depend on parameters, so sizes come later, with the launch. */
#ifndef WM_GEN_PATTERN_TYPES_H
#define WM_GEN_PATTERN_TYPES_H

#include "gen/ir/ops.h"
#include "gen/pattern/diagnostic.h"

typedef struct wm_ctype wm_ctype;
typedef struct wm_node wm_node;
typedef struct wm_symbol wm_symbol;

typedef enum {
    WM_TYPE_VOID,
    WM_TYPE_BOOL, /* from here to REAL, the numbers, in the order in which C promotes them */
    WM_TYPE_INTEGER,
    WM_TYPE_HALF, /* held as a float whose value is not computed */
    WM_TYPE_REAL,
    WM_TYPE_POINTER, /* held as a byte offset into its array */
    WM_TYPE_VECTOR,  /* from here on, made of other types */
    WM_TYPE_STRUCT,
    WM_TYPE_ARRAY
} wm_ctype_kind;

typedef struct {
    const char *name;
    const wm_ctype *type;
} wm_member;

struct wm_ctype {
    const char *name;
    wm_position position;
    wm_ctype_kind kind;
    wm_type held_as; /* a number or a pointer in a register */
    uint32_t bytes;  /* of a number */

    const wm_ctype *element; /* of a vector or an array; what a pointer points to */
    const wm_node *extent;   /* of an array; NULL when the launch gives it */
    const wm_member *members;
    uint32_t member_count;
    uint32_t alignment; /* of a vector or a struct; 0 leaves it to the members */

    wm_symbol *array; /* the one array that a pointer stays in */
    bool is_volatile; /* of a pointer */

    uint32_t number; /* among the pattern's types that are made of others */
    uint32_t traits; /* WM_USES_* of its extents */
    uint32_t depth;  /* of the types and expressions below it */
};

/* X(id, kind, name, held as, bytes) */
#define WM_BASIC_TYPES(X)                        \
    X(VOID, VOID, "void", U8, 0)                 \
    X(BOOL, BOOL, "bool", U8, 1)                 \
    X(CHAR, INTEGER, "char", S8, 1)              \
    X(UCHAR, INTEGER, "unsigned char", U8, 1)    \
    X(SHORT, INTEGER, "short", S16, 2)           \
    X(USHORT, INTEGER, "unsigned short", U16, 2) \
    X(INT, INTEGER, "int", S32, 4)               \
    X(UINT, INTEGER, "unsigned", U32, 4)         \
    X(LONG, INTEGER, "long", S64, 8)             \
    X(ULONG, INTEGER, "unsigned long", U64, 8)   \
    X(FLOAT, REAL, "float", F32, 4)              \
    X(DOUBLE, REAL, "double", F64, 8)            \
    X(HALF, HALF, "half", F32, 2)                \
    X(BFLOAT16, HALF, "bfloat16", F32, 2)

#define WM_AS_BASIC_TYPE(id, kind, name, held_as, bytes) WM_C_##id,
typedef enum { WM_BASIC_TYPES(WM_AS_BASIC_TYPE) WM_C_COUNT } wm_basic;

const wm_ctype *wm_basic_type(wm_basic basic);
/* The integer, float or double that the IR's type stands for. */
const wm_ctype *wm_type_held_as(wm_type type);

static inline bool wm_is_number(const wm_ctype *type)
{
    return type->kind >= WM_TYPE_BOOL && type->kind <= WM_TYPE_REAL;
}

static inline bool wm_is_integer(const wm_ctype *type)
{
    return type->kind == WM_TYPE_BOOL || type->kind == WM_TYPE_INTEGER;
}

static inline bool wm_is_compound(const wm_ctype *type)
{
    return type->kind >= WM_TYPE_VECTOR;
}

static inline bool wm_lacks_size(const wm_ctype *type)
{
    return type->kind == WM_TYPE_ARRAY && !type->extent;
}

/* What is left below all arrays and vectors: a number or a struct. */
const wm_ctype *wm_innermost_type(const wm_ctype *type);

/* C's integer promotion, with `least` (int or long) as the narrowest result. */
const wm_ctype *wm_promoted_type(const wm_ctype *type, const wm_ctype *least);
/* C's usual arithmetic conversions, for two promoted numbers. */
const wm_ctype *wm_common_type(const wm_ctype *a, const wm_ctype *b);

#endif
