/* Turns one executed instruction into requests, a barrier, a wait or a line in the notes. */
#ifndef WM_TRACES_ACCELSIM_EFFECTS_H
#define WM_TRACES_ACCELSIM_EFFECTS_H

#include "traces/accelsim/accelsim.h"
#include "traces/accelsim/warp.h"

/* Whether a file's lines end in an immediate. The tracer's version does not settle that. */
typedef enum { WM_TRAILERS_UNKNOWN, WM_TRAILERS_NEVER, WM_TRAILERS_ALWAYS } wm_trailers;

/* Start it zeroed. The first four are the reader's to set. */
typedef struct {
    wm_import *import;
    const wm_accelsim_copies *copies;
    wm_sass_windows windows;
    wm_trailers trailers;
    struct {
        uint64_t count;
        const char *first; /* opcode */
    } skipped[WM_SASS_ROLE_COUNT];
    uint64_t copy_halves[WM_SPACE_SHARED + 1]; /* by space */
    uint64_t unresolved, null_addresses, surplus_addresses;
} wm_effects;

/* For an instruction that the warp has just added, with some lane active. `at` is what follows the
 * width in its line. */
wm_status wm_effects_apply(wm_effects *effects, wm_traced_warp *warp, wm_instruction *instruction,
                           uint32_t mask, const char *at, wm_error *err);

/* Adds notes on what could not be analyzed or had to be assumed. */
wm_status wm_effects_write_notes(const wm_effects *effects, wm_error *err);

#endif
