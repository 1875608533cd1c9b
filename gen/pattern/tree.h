/* A parsed pattern. Names are resolved, types are checked and every conversion is a node, so all
 * that can still go wrong depends on the launch. */
#ifndef WM_GEN_PATTERN_TREE_H
#define WM_GEN_PATTERN_TREE_H

#include "gen/ir/builder.h"
#include "gen/pattern/diagnostic.h"
#include "gen/pattern/pattern.h"
#include "gen/pattern/types.h"

enum { WM_PATTERN_MAX_PARAMS = 64 };

/* In place of a wm_atomic: the request is made, and the values stay unknown. */
enum { WM_ATOMIC_NOT_COMPUTED = 0xff };

/* What an expression, or any part of it, depends on and does. */
enum {
    WM_USES_PARAM = 1 << 0,
    WM_USES_BLOCK_DIM = 1 << 1,
    WM_USES_GRID_DIM = 1 << 2,
    WM_USES_ELEMENT = 1 << 3, /* it differs between the elements of the array that it fills */
    WM_USES_RUN = 1 << 4,     /* it is not known before the kernel runs */
    WM_USES_THREAD = 1 << 5,  /* nor would unrolling loops make it a constant */
    WM_ACCESSES = 1 << 6,
    WM_ASSIGNS = 1 << 7,
    WM_CHECKS = 1 << 8,

    WM_USES_SHAPE = WM_USES_BLOCK_DIM | WM_USES_GRID_DIM,
    WM_USES_LAUNCH = WM_USES_PARAM | WM_USES_SHAPE,
    WM_HAS_EFFECT = WM_ACCESSES | WM_ASSIGNS | WM_CHECKS
};

typedef enum {
    WM_NODE_LITERAL,   /* bits */
    WM_NODE_PARAM,     /* symbol */
    WM_NODE_BLOCK_DIM, /* number is the axis */
    WM_NODE_GRID_DIM,  /* likewise */
    WM_NODE_INDEX_REG, /* number is the register of threadIdx or blockIdx */
    WM_NODE_SIZEOF,    /* measured */
    WM_NODE_ELEMENT,   /* the number of the element that a formula fills */
    WM_NODE_RANDOM,    /* that element's random number: modulus, seed */

    /* Places */
    WM_NODE_VARIABLE,    /* symbol */
    WM_NODE_ARRAY,       /* array */
    WM_NODE_SUBSCRIPT,   /* in[0][in[1]], where in[0] is an array */
    WM_NODE_MEMBER,      /* member `number` of in[0] */
    WM_NODE_DEREFERENCE, /* hint */

    WM_NODE_ADDRESS,     /* of a place in memory */
    WM_NODE_POINTER_ADD, /* in[1] elements past in[0], or before it if is_reversed */
    WM_NODE_CONVERT,
    WM_NODE_OPERATION, /* opcode, in the type of in[0]; is_reversed exchanges the operands */
    WM_NODE_FIRST_BIT, /* __ffs */
    WM_NODE_AND,
    WM_NODE_OR,
    WM_NODE_CONDITIONAL,
    WM_NODE_COMMA,
    WM_NODE_ASSIGN,    /* in[0] = in[1]; with an in[2], that is the new value */
    WM_NODE_OLD_VALUE, /* inside that in[2], what in[0] held */
    WM_NODE_OPERAND,   /* inside that in[2], the value of in[1] */
    WM_NODE_LIST,      /* items, then zeros; is_flat if they are the innermost numbers */
    WM_NODE_OPAQUE,    /* name, pipe and cost, of items */
    WM_NODE_ATOMIC,    /* atomic on the place in[0] with in[1], expecting in[2] */
    WM_NODE_FETCH,     /* the texel of the texture `symbol` at in[0], in[1], in[2] */
    WM_NODE_BARRIER
} wm_node_kind;

struct wm_node {
    wm_node_kind kind;
    uint32_t traits, depth;
    uint32_t number;
    wm_position position;
    const wm_ctype *type;
    const wm_node *in[3];
    const wm_node *items, *next;

    uint64_t bits;
    wm_symbol *symbol; /* also the variable that a place is part of */
    wm_symbol *array;  /* the array in memory that a place is part of */
    const wm_ctype *measured;
    const char *name;
    uint8_t opcode, hint, pipe, cost, atomic;
    bool is_reversed, is_postfix, is_flat;
};

static inline bool wm_divides_integers(const wm_node *node)
{
    return node->kind == WM_NODE_OPERATION && wm_is_integer(wm_innermost_type(node->type)) &&
           (node->opcode == WM_IR_DIV || node->opcode == WM_IR_REM);
}

typedef enum {
    WM_SYMBOL_PARAM,
    WM_SYMBOL_VARIABLE, /* in registers */
    WM_SYMBOL_ARRAY,    /* in memory, of any rank */
    WM_SYMBOL_TYPE,
    WM_SYMBOL_ELEMENT /* the i of each(i, ...) */
} wm_symbol_kind;

typedef struct wm_kernel_tree wm_kernel_tree;

struct wm_symbol {
    wm_symbol_kind kind;
    uint32_t number; /* among those of its kind */
    const char *name;
    wm_position position;
    const wm_ctype *type;
    const wm_node *value;  /* a default, a first value or an array's contents; may be NULL */
    const wm_symbol *next; /* the next parameter, or the next array */
    bool is_const;

    bool is_assigned; /* a variable, after its declaration */
    bool uses_thread; /* a variable, in any value given to it so far */

    wm_space space;
    const wm_kernel_tree *owner; /* in which the array is declared */
    const wm_node *offset;       /* or NULL */
    uint32_t alignment;          /* from __align__, or 0 */
    bool is_extern, is_volatile;
    bool is_reinterpreted; /* a cast may have misaligned a pointer into it */
};

/* A const variable whose value is known before the kernel runs. */
static inline bool wm_is_named_constant(const wm_symbol *variable)
{
    return variable->is_const && variable->value && !(variable->value->traits & WM_USES_RUN);
}

static inline bool wm_is_texture(const wm_symbol *symbol)
{
    return symbol->kind == WM_SYMBOL_ARRAY && symbol->space == WM_SPACE_TEXTURE;
}

typedef enum {
    WM_STATEMENT_EXPRESSION, /* value */
    WM_STATEMENT_DECLARE,    /* variable */
    WM_STATEMENT_IF,         /* value, body, otherwise */
    WM_STATEMENT_LOOP,       /* value (NULL is true), body, step, tests_first */
    WM_STATEMENT_BREAK,
    WM_STATEMENT_CONTINUE,
    WM_STATEMENT_RETURN,
    WM_STATEMENT_ACCESS /* op on the place `value`, by the first `lanes` lanes of each warp */
} wm_statement_kind;

typedef struct wm_statement {
    wm_statement_kind kind;
    wm_position position;
    const wm_node *value, *step;
    const wm_symbol *variable;
    const struct wm_statement *body, *otherwise, *next;
    wm_op op;
    uint32_t lanes;
    bool tests_first;
} wm_statement;

/* A domain, block or grid statement. sizes[0] is NULL when the pattern has none. */
typedef struct {
    const wm_node *sizes[3];
} wm_size_statement;

typedef struct wm_requirement {
    wm_position position;
    const wm_node *condition;
    const char *message;
    const struct wm_requirement *next;
} wm_requirement;

struct wm_kernel_tree {
    const char *name;
    wm_size_statement domain, block, grid;
    const wm_node *registers, *stream;
    const wm_requirement *requirements;
    const wm_statement *body;
};

struct wm_pattern {
    const char *file, *name;
    wm_span text;
    uint64_t long_params; /* bit n: parameter n is a long */

    const wm_symbol *params, *arrays;
    /* What stands outside all named kernels, and holds for each. Without any, it is the kernel. */
    wm_kernel_tree outer;
    wm_kernel_tree *kernels[WM_PATTERN_MAX_KERNELS];

    uint32_t kernel_count, param_count, array_count, variable_count, type_count, line_count;
    wm_arena arena;
};

/* Fills in the rest of a pattern from its first four members. */
wm_status wm_parse_tree(wm_pattern *pattern, wm_error *err);

#endif
