/* Picks the site to explain. */
#ifndef WM_API_EXPLAIN_SITES_H
#define WM_API_EXPLAIN_SITES_H

#include "api/options.h"

static inline bool wm_names_a_request(const wm_explain_options *options)
{
    return options->request.has_block || options->request.has_warp;
}

/* Turns the result's view to the worst site that fits the options. `entries` says which of its
 * kernels to look in, or is NULL for all. */
wm_status wm_pick_site(wm_result *result, const bool *entries, const wm_explain_options *options,
                       wm_error *err);

#endif
