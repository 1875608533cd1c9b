/* What names mean in one launch. Values are worked out when they are first asked for, so that
 * expressions may use each other in any order. */
#ifndef WM_GEN_LAUNCH_SCOPE_H
#define WM_GEN_LAUNCH_SCOPE_H

#include "gen/launch/formulas.h"
#include "traces/source.h"

typedef enum { WM_LAZY_UNSEEN, WM_LAZY_BUSY, WM_LAZY_KNOWN } wm_lazy_state;

typedef struct {
    wm_lazy_state state;
    wm_number value;
} wm_lazy_number;

/* The first member of a workload's own. Set the first four members, zero the rest, and free the
 * arena afterwards. */
typedef struct wm_scope wm_scope;
struct wm_scope {
    const wm_formulas *formulas;
    const wm_config *config; /* its sizes, where given, come before the formulas */
    /* Looks among the workload's parameters, and shows each of their names to `near`. */
    wm_status (*find)(wm_scope *scope, const char *name, wm_suggestion *near, wm_number *value,
                      bool *found, wm_error *err);
    /* Chooses the block or the grid, where the user has not. */
    wm_status (*choose)(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err);

    wm_lazy_number sizes[WM_EXTENT_COUNT][3];
    wm_lazy_number *macros;
    uint32_t depth;
    wm_arena arena;
};

wm_name_source wm_scope_names(wm_scope *scope);

/* Works `expression` out once. Messages start with `flag` and `name`. */
wm_status wm_scope_remember(wm_scope *scope, wm_lazy_number *memory,
                            const wm_expression *expression, const char *flag, const char *name,
                            wm_number *value, wm_error *err);

/* By the config or by a formula, which is not worked out for this. */
bool wm_scope_is_given(const wm_scope *scope, wm_extent which);
/* All zero if the user did not give it. */
wm_status wm_scope_given(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err);
/* The block or the grid, given or chosen. */
wm_status wm_scope_shape(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err);
/* The config, with the sizes and the shared memory that the formulas give. */
wm_status wm_scope_config(wm_scope *scope, wm_config *config, wm_error *err);

#endif
