/* The expressions of the command line: C's, in 64-bit integers and doubles. Unlike a pattern's,
 * they refuse to overflow, and their names are looked up only when a launch is made. */
#ifndef WM_GEN_LAUNCH_EXPRESSION_H
#define WM_GEN_LAUNCH_EXPRESSION_H

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

enum { WM_EXPRESSION_DEPTH = 64 };

typedef struct {
    bool is_real;
    int64_t whole;
    double real;
} wm_number;

static inline double wm_number_as_real(wm_number number)
{
    return number.is_real ? number.real : (double)number.whole;
}

/* X(id, symbol, precedence). A symbol comes before those that are its start. */
#define WM_BINARY_OPERATORS(X) \
    X(EITHER, "||", 1)         \
    X(BOTH, "&&", 2)           \
    X(EQUAL, "==", 6)          \
    X(UNEQUAL, "!=", 6)        \
    X(AT_MOST, "<=", 7)        \
    X(AT_LEAST, ">=", 7)       \
    X(SHIFT_LEFT, "<<", 8)     \
    X(SHIFT_RIGHT, ">>", 8)    \
    X(OR, "|", 3)              \
    X(XOR, "^", 4)             \
    X(AND, "&", 5)             \
    X(LESS, "<", 7)            \
    X(GREATER, ">", 7)         \
    X(ADD, "+", 9)             \
    X(SUBTRACT, "-", 9)        \
    X(MULTIPLY, "*", 10)       \
    X(DIVIDE, "/", 10)         \
    X(REMAINDER, "%", 10)

#define WM_AS_EXPRESSION_KIND(id, symbol, precedence) WM_EXPRESSION_##id,
typedef enum {
    WM_BINARY_OPERATORS(WM_AS_EXPRESSION_KIND) WM_EXPRESSION_MIN,
    WM_EXPRESSION_MAX,
    WM_EXPRESSION_DIVIDE_UP,
    WM_EXPRESSION_CHOICE,
    WM_EXPRESSION_NUMBER,
    WM_EXPRESSION_NAME
} wm_expression_kind;

typedef struct wm_expression {
    wm_expression_kind kind;
    uint32_t depth;
    bool has_names;
    wm_number number;
    const char *name;
    const struct wm_expression *in[3];
} wm_expression;

/* Where parsed expressions live. A zeroed one is empty. */
typedef struct {
    wm_arena arena;
    WM_VECTOR(const char *) names; /* every one that they mention */
} wm_expression_store;

bool wm_expression_store_mentions(const wm_expression_store *store, const char *name);
void wm_expression_store_free(wm_expression_store *store);

/* Fails with WM_ERR_USAGE. */
wm_status wm_expression_parse(wm_span text, wm_expression_store *store,
                              const wm_expression **expression, wm_error *err);

/* Like wm_span_split, but not inside brackets, nor at the colon of a `?`. Trims the piece. */
bool wm_expression_split(wm_span *rest, char separator, wm_span *piece);

typedef struct {
    wm_status (*look_up)(void *context, const char *name, wm_number *value, wm_error *err);
    void *context;
} wm_name_source;

/* `names` may be NULL if it has none. Overflow and division by zero are WM_ERR_LAUNCH, since other
 * values may do. */
wm_status wm_expression_value(const wm_expression *expression, const wm_name_source *names,
                              wm_number *value, wm_error *err);
/* The same, for a whole number in a range. */
wm_status wm_expression_within(const wm_expression *expression, const wm_name_source *names,
                               int64_t least, int64_t most, int64_t *value, wm_error *err);

/* A copy with the value in place of each name but `open_name`. */
wm_status wm_expression_close(const wm_expression *expression, const wm_name_source *names,
                              const char *open_name, wm_arena *arena, const wm_expression **closed,
                              wm_error *err);

#endif
