/* The sizes of a launch as the user wrote them, and the macros that they may use. */
#ifndef WM_GEN_LAUNCH_FORMULAS_H
#define WM_GEN_LAUNCH_FORMULAS_H

#include "base/dim3.h"
#include "gen/launch/expression.h"

typedef enum { WM_EXTENT_BLOCK, WM_EXTENT_GRID, WM_EXTENT_DOMAIN, WM_EXTENT_COUNT } wm_extent;

extern const char *const wm_extent_flags[WM_EXTENT_COUNT];

/* The first is NULL if it was not given, and the others where they are 1. */
typedef struct {
    const wm_expression *sizes[3];
} wm_shape_formula;

typedef struct {
    const char *name;
    const char *text;           /* "NAME" or "NAME=VALUE", for the compiler */
    const wm_expression *value; /* NULL unless that is an expression */
} wm_macro;

/* A zeroed one has nothing. */
typedef struct {
    wm_shape_formula extents[WM_EXTENT_COUNT];
    const wm_expression *shared;
    WM_VECTOR(wm_macro) macros;
    wm_expression_store store;
} wm_formulas;

static inline bool wm_formulas_give(const wm_formulas *formulas, wm_extent which)
{
    return formulas->extents[which].sizes[0] != NULL;
}

/* Reads "32x8", or one to three expressions between commas. Those without names are checked. */
wm_status wm_shape_parse(wm_span text, wm_expression_store *store, wm_shape_formula *shape,
                         wm_error *err);
/* Reads one to three numbers. */
wm_status wm_shape_parse_plain(wm_span text, wm_dim3 *shape, wm_error *err);
/* Refuses "4,096", which would otherwise be read as two numbers. */
wm_status wm_check_digit_groups(wm_span text, wm_error *err);

/* Reads a whole number in a range, or an expression that has to be one later. */
wm_status wm_size_parse(wm_span text, wm_expression_store *store, int64_t least, int64_t most,
                        const wm_expression **size, wm_error *err);

/* A later macro replaces an earlier one of the same name. */
wm_status wm_formulas_define(wm_formulas *formulas, wm_span text, wm_error *err);
const wm_macro *wm_formulas_macro(const wm_formulas *formulas, const char *name);
void wm_formulas_free(wm_formulas *formulas);

#endif
