/* Changes to a kernel, each with what a replay of it gave. Text is never NULL, and may hold pieces
 * of the user's own. */
#ifndef WM_RESULT_ADVICE_H
#define WM_RESULT_ADVICE_H

#include "base/dim3.h"

/* X(id, key). Of two changes that do equally well, the earlier is the simpler. */
#define WM_EDIT_KINDS(X)               \
    X(PADDING, "padding")              \
    X(SWIZZLE, "swizzle")              \
    X(BLOCK, "block_shape")            \
    X(EXCHANGE, "exchange_xy")         \
    X(ALIGNMENT, "alignment")          \
    X(PITCH, "row_pitch")              \
    X(WIDEN, "wider_accesses")         \
    X(SEPARATE, "structure_of_arrays") \
    X(OTHER, "other") /* from a later version */

#define WM_AS_EDIT_KIND(id, key) WM_EDIT_##id,
typedef enum { WM_EDIT_KINDS(WM_AS_EDIT_KIND) WM_EDIT_KIND_COUNT } wm_edit_kind;

extern const char *const wm_edit_kind_names[WM_EDIT_KIND_COUNT];

/* The numbers that a script needs to make an edit, in bytes. Those that do not apply are 0. */
#define WM_EDIT_NUMBERS(X) \
    X(element_bytes)       \
    X(row_bytes)           \
    X(pad_bytes)           \
    X(access_bytes)        \
    X(swizzle_bits)        \
    X(swizzle_base)        \
    X(swizzle_shift)

#define WM_AS_EDIT_NUMBER(key) uint64_t key;

/* One change, to one array or to the launch. */
typedef struct {
    wm_edit_kind kind;
    const char *array;  /* its name, or "" */
    const char *title;  /* an order without its full stop: "pad each row of tile by 1 element" */
    const char *reason; /* whole sentences on why, and on what else to know; or "" */
    const char *expression; /* the new index, in C; or "" */
    const char *cute;       /* "Swizzle<3,3,3>", or "" */
    const char *code;       /* lines to paste, with newlines between them */
    WM_EDIT_NUMBERS(WM_AS_EDIT_NUMBER)
} wm_edit;

/* What suggestions are judged by. */
#define WM_OUTCOME_COUNTS(X) \
    X(time_ns)               \
    X(global_requests)       \
    X(global_sectors)        \
    X(global_excess)         \
    X(shared_wavefronts)     \
    X(shared_bank_conflicts) \
    X(l2_sectors)            \
    X(dram_sectors)          \
    X(shared_bytes)          \
    X(blocks_per_sm)         \
    X(warps_per_sm)

typedef struct {
    WM_OUTCOME_COUNTS(WM_AS_EDIT_NUMBER)
    wm_dim3 grid, block;
    const char *bottleneck;
} wm_outcome;

/* Edits that were replayed together. */
typedef struct {
    const wm_edit *edits;
    size_t edit_count;
    wm_outcome after;
    bool gains; /* by more than the model can tell times apart */
} wm_suggestion_result;

typedef struct {
    wm_outcome before;
    const wm_suggestion_result *suggestions; /* by time saved */
    size_t suggestion_count;
    const char **remarks; /* whole sentences, on waste that stays and on what could not be tried */
    size_t remark_count;
    uint64_t launches; /* of the same kernel, grid and block; it is about the first */
} wm_advice;

#endif
