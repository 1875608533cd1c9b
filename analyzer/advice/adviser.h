/* Gives advice on the launches of a source as they pass, so that a pipe need be read only once. */
#ifndef WM_ANALYZER_ADVICE_ADVISER_H
#define WM_ANALYZER_ADVICE_ADVISER_H

#include "analyzer/sweep.h"

enum { WM_ADVISED_LAUNCHES = 256 }; /* that differ in kernel, grid or block */

typedef struct {
    const wm_sweep_entry *entry; /* what opened the source */
    bool has_code;               /* so the entry can be opened with other blocks */
    const char *only_array;      /* or NULL */
} wm_advice_request;

/* Does as wm_analyze_source, and gives advice to the first launch of each kernel, grid and block.
 */
wm_status wm_analyze_and_advise(wm_source *source, const wm_advice_request *request,
                                wm_result *result, wm_error *err);

/* The advice for one kernel of the entry, in `arena`: the first with that name, or else the first.
 */
wm_status wm_advise_entry(const wm_advice_request *request, const char *kernel_name,
                          wm_arena *arena, const wm_advice **advice, wm_error *err);

#endif
