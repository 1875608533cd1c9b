/* Matching a kernel's parameters with a longer list of names, of which some were compiled away. */
#ifndef WM_GEN_PTX_SIGNATURE_MENTIONS_H
#define WM_GEN_PTX_SIGNATURE_MENTIONS_H

#include "gen/ptx/signature/reads.h"

typedef WM_VECTOR(wm_span) wm_ptx_name_list;

/* Cuts `names` down to one for each of the first `count` parameters. The order is kept, and a
 * parameter's name is on a line of Python that uses its value. Where that leaves any choice, the
 * name is empty. False without memory. */
bool wm_ptx_match_mentions(const wm_ptx_body *body, const wm_ptx_reads *reads, uint32_t count,
                           wm_ptx_name_list *names);

#endif
